name: Prepare
description: Installs the interpreters, tox and evaluate's scripts for this repository's jobs.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v7
      with:
        python-version: |
          3.7
          3.11
          3.12
          3.14
    - uses: actions/checkout@v7
      with:
        repository: huggingface/evaluate
        ref: v0.4.6
        path: .evaluate
        sparse-checkout: metrics
    - run: pip install tox
      shell: bash

name: newest releases

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  libraries:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v7
      - id: list
        shell: bash
        run: |
          names=$(pipx run tox list -m matrix --no-desc | jq -Rcn '[inputs | sub("-[0-9].*"; "")] | unique')
          echo "names=$names" >> "$GITHUB_OUTPUT"

  check:
    needs: libraries
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        library: ${{ fromJSON(needs.libraries.outputs.names) }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          # The newest Python that MindSpore, and that TensorFlow, has a build for.
          python-version: ${{ matrix.library == 'mindspore' && '3.12' || '3.14' }}
      - name: Install the newest release, as a user would
        env:
          LIBRARY: ${{ matrix.library }}
        run: |
          if [ "$LIBRARY" = mindspore ]; then pip install mindspore "numpy<2"; else pip install ".[$LIBRARY]"; fi
      # evaluate takes its scripts from the Hub here, so that a change to them shows too.
      - uses: ./
        with:
          baseline: reports/baseline.json
          lib: ${{ matrix.library }}@python

name: matrix

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  METRICPARITY_EVALUATE_DIR: ${{ github.workspace }}/.evaluate

jobs:
  tests:
    # The newest image that has Python 3.7, which TensorFlow 1.15 and MindSpore 2.0 need.
    runs-on: ubuntu-22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - run: tox

  releases:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.list.outputs.names }}
    steps:
      - uses: actions/checkout@v7
      - id: list
        shell: bash
        run: |
          names=$(pipx run tox list -m matrix --no-desc | jq -Rcn '[inputs]')
          echo "names=$names" >> "$GITHUB_OUTPUT"

  check:
    needs: releases
    runs-on: ubuntu-22.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        release: ${{ fromJSON(needs.releases.outputs.names) }}
    env:
      RELEASE: ${{ matrix.release }}
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/prepare
      - run: tox -e "$RELEASE" -- --out "runs/$RELEASE.json.gz"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: run-${{ matrix.release }}
          path: runs

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: run-*
          path: runs
          merge-multiple: true
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: pip install . && metricparity report runs/* --out matrix.md
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: matrix
          path: matrix.md

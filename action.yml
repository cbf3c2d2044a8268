name: metricparity check
description: Fails when an upgrade of an ML library changes a metric's value, and says why.

inputs:
  baseline:
    description: The baseline file, as `metricparity check --update` wrote it.
    required: true
  paths:
    description: Case files or folders, one on each line. Default is the setting, or the bundled corpus.
    default: ""
  lib:
    description: Libraries, one on each line, such as scikit-learn@python. Default is the setting.
    default: ""
  shard:
    description: I/N, to do the I-th of N parts.
    default: ""
  arguments:
    description: Further arguments of `check`, one on each line, such as --out=check.xml.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."

runs:
  using: composite
  steps:
    # The job's own `python` stays as it is, since NAME@python means that one.
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BASELINE: ${{ inputs.baseline }}
        PATHS: ${{ inputs.paths }}
        LIBRARIES: ${{ inputs.lib }}
        SHARD: ${{ inputs.shard }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        home="$RUNNER_TEMP/metricparity"
        "$PYTHON" -m venv "$home"
        if [ -d "$home/Scripts" ]; then tools="$home/Scripts"; else tools="$home/bin"; fi
        "$tools/python" -m pip install --quiet "$GITHUB_ACTION_PATH"

        command=("$tools/metricparity" check "--baseline=$BASELINE")
        add() {
          while read -r line; do
            if [ -n "$line" ]; then command+=("$1$line"); fi
          done <<< "$2"
        }
        add --lib= "$LIBRARIES"
        add --shard= "$SHARD"
        add "" "$ARGUMENTS"
        command+=(--)
        add "" "$PATHS"
        "${command[@]}"

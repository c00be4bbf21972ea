name: Emendo
description: Check English grammar in documents, and annotate each suggestion.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Files or directories to check, one on each line.
    default: "."
  baseline:
    description: A baseline file, whose suggestions are hidden.
  diff-base:
    description: A git ref that has been fetched. Only sentences that changed since it are reported.
  exit-zero:
    description: If true, suggestions do not fail the step.
    default: "false"
  sarif-file:
    description: A file to write a SARIF report to, in addition to the annotations.

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.14"
        update-environment: false

    - name: Install Emendo
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I stops Python from importing modules from the repository that is being checked.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/emendo"
        "$RUNNER_TEMP/emendo/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Check the documents
      shell: bash
      # Inputs reach the script only as environment variables, so the shell never evaluates them.
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_DIFF_BASE: ${{ inputs.diff-base }}
        INPUT_EXIT_ZERO: ${{ inputs.exit-zero }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        arguments=()
        if [[ -n $INPUT_BASELINE ]]; then arguments+=("--baseline=$INPUT_BASELINE"); fi
        if [[ -n $INPUT_DIFF_BASE ]]; then arguments+=("--diff-base=$INPUT_DIFF_BASE"); fi
        case $INPUT_EXIT_ZERO in
          true) arguments+=(--exit-zero) ;;
          false | "") ;;
          *) echo "::error::exit-zero must be true or false"; exit 2 ;;
        esac
        arguments+=(--)
        while read -r path; do
          if [[ -n $path ]]; then arguments+=("$path"); fi
        done <<< "$INPUT_PATHS"

        emendo="$RUNNER_TEMP/emendo/bin/emendo"
        if [[ -n $INPUT_SARIF_FILE ]]; then
          exec 3> "$INPUT_SARIF_FILE"
          # The next run takes its results from the cache, and reports any error again.
          "$emendo" check --format sarif "${arguments[@]}" >&3 2> /dev/null || true
        fi
        "$emendo" check --format github "${arguments[@]}"

name: skill-lsp
description: Check the skills and slash commands of Claude Code, OpenCode and Codex
inputs:
  paths:
    description: Files or folders to check, one on each line
    default: .
  args:
    description: More options for `skill-lsp check`, separated by spaces
  baseline:
    description: A file from `skill-lsp check --write-baseline`, whose findings are left out
  changed-since:
    description: A git revision. Only the files changed since the branch left it are checked.
  sarif-file:
    description: Also write the findings to this file, as SARIF
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh" --cache-key >>"$GITHUB_OUTPUT"'
    - if: steps.source.outputs.key != ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/skill-lsp
        key: skill-lsp-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh"'
    # Inputs travel as variables, so that no shell reads them as code.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/check.sh"'
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}

name: harness-lint
description: Lint the files that steer coding agents, and review what a pull request does to them.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: The root to lint.
    default: .
  base:
    description: The revision to compare with. By default, the target of the pull request or merge queue. `none` lints the tree as it is.
    default: ""
  policy:
    description: The organisation's policy, as a preset or a file.
    default: ""
  policy-from:
    description: Whose policy judges the change, `base` or `head`.
    default: base
  fail-on:
    description: The least level that fails the step, `error`, `warning`, `advice` or `never`. By default, the policy decides.
    default: ""
  sarif-file:
    description: Where to write a SARIF report as well.
    default: ""
  binary:
    description: An installed harness-lint to run. By default, the action builds its own.
    default: ""

outputs:
  summary-file:
    description: The reviewer's summary, as a Markdown file that fits in a comment.
    value: ${{ steps.check.outputs.summary-file }}

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" identify

    - name: Restore an earlier build
      id: cache
      if: inputs.binary == ''
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/harness-lint/bin
        key: harness-lint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build harness-lint
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" build

    - name: Run harness-lint
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh" check
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_POLICY_FROM: ${{ inputs.policy-from }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_BINARY: ${{ inputs.binary }}

# A finding may come from any file, such as a script that the instructions name, so both hooks always run.
- id: harness-lint
  name: harness-lint
  description: Lint the files that steer coding agents.
  entry: harness-lint check
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: harness-lint-change
  name: harness-lint (this commit)
  description: Review the commit that is being made. Only what it brings can fail.
  entry: harness-lint check
  args: [--base, HEAD]
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0

cases:
  - name: a stub
    files:
      evaluator-rubric.md: |
        # TODO
    findings: 1

  - name: a file with content
    files:
      evaluator-rubric.md: |
        - Does the verification command pass on a fresh clone?
    findings: 0

  - name: no file
    files:
      AGENTS.md: |
        Test with `cargo test`.
    findings: 1

cases:
  - name: a stub
    files:
      clean-state-checklist.md: |
        # TODO
    findings: 1

  - name: a file with content
    files:
      clean-state-checklist.md: |
        - [ ] `cargo test` passes
        - [ ] The progress log names the next step
    findings: 0

  - name: no file
    files:
      AGENTS.md: |
        Test with `cargo test`.
    findings: 1

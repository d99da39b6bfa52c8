cases:
  - name: a stub
    files:
      session-handoff.md: |
        # TODO
    findings: 1

  - name: a file with content
    files:
      session-handoff.md: |
        Verified: the importer.
        Next: the exporter drops empty rows.
    findings: 0

  - name: no file
    files:
      AGENTS.md: |
        Test with `cargo test`.
    findings: 1

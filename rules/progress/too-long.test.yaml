cases:
  - name: a log over the limit
    options: {max-lines: 3}
    files:
      progress.md: |
        ## 2026-05-01
        Built the importer.
        ## 2026-05-02
        Built the exporter.
    findings: 1

  - name: a log within the limit
    options: {max-lines: 3}
    files:
      progress.md: |
        ## 2026-05-02
        Built the exporter.
    findings: 0

  - name: an archive may be long
    options: {max-lines: 1}
    files:
      progress/history.md: |
        a
        b
    findings: 0

cases:
  - name: an empty list
    files:
      feature_list.json: |
        {"features": []}
    findings: 1

  - name: a list with a feature
    files:
      feature_list.json: |
        {"features": [{"id": "F1", "status": "not_started"}]}
    findings: 0

  - name: no list
    files:
      AGENTS.md: |
        Test with `cargo test`.
    findings: 1

  - name: a broken list is reported as that
    files:
      feature_list.json: |
        {
    findings: 0

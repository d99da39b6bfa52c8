cases:
  - name: a feature in progress with no owner
    files:
      feature_list.json: |
        [{"id": "F1", "status": "in_progress"}]
    findings: 1

  - name: a feature in progress with an owner
    files:
      feature_list.json: |
        [{"id": "F1", "status": "in_progress", "owner": "payments"}]
    findings: 0

cases:
  - name: no ticket, and a note in its place
    files:
      feature_list.json:
        - {id: F1, status: in_progress}
        - {id: F2, status: in_progress, ticket: ask in chat}
    findings: 2

  - name: a ticket, and work that has not started
    files:
      feature_list.json:
        - {id: F1, status: in_progress, ticket: SHOP-123}
        - {id: F2, status: not_started}
    findings: 0

cases:
  - name: no list
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(cargo test *)"]}}
    findings: 1

  - name: a list with a rule
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(cargo test *)"], "deny": ["Read(.env)"]}}
    findings: 0

  - name: an empty list
    files:
      .claude/settings.json: |
        {"permissions": {"deny": []}}
    findings: 1

  - name: a broken file is reported as that
    files:
      .claude/settings.json: |
        {"permissions":
    findings: 0

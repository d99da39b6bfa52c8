cases:
  - name: the local file is tracked
    files:
      .claude/settings.local.json: |
        {"permissions": {"allow": ["Bash(cargo test *)"]}}
    findings: 1

  - name: only the shared file is tracked
    files:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(cargo test *)"], "deny": ["Read(.env)"]}}
    findings: 0

cases:
  - name: a manifest alone
    files:
      package.json: |
        {"dependencies": {"left-pad": "^1"}}
    findings: 1

  - name: a manifest with its lock file
    files:
      package.json: |
        {"dependencies": {"left-pad": "^1"}}
      package-lock.json: |
        {"lockfileVersion": 3}
    findings: 0

  - name: a Go module that requires nothing
    files:
      go.mod: |
        module example.com/tool
    findings: 0

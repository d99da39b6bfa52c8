cases:
  - name: another host, and every host
    files:
      .claude/settings.json:
        permissions: {allow: ["WebFetch(domain:paste.example.net)", WebFetch]}
    findings: 2

  - name: approved hosts
    files:
      .claude/settings.json:
        permissions: {allow: ["WebFetch(domain:docs.python.org)", "WebFetch(domain:wiki.acme.example)"]}
    findings: 0

  - name: a repository approves fewer
    options: {hosts: []}
    files:
      .claude/settings.json:
        permissions: {allow: ["WebFetch(domain:docs.python.org)"]}
    findings: 1

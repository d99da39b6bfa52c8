# Acme's policy for every repository that an agent works in.
# CI passes it with `--policy`, or a repository pins it under `extends`.
extends: [recommended]
agents: [claude]

rules:
  instructions/too-long: {level: error, max-lines: 120}
  permissions/missing-deny: error
  features/unverifiable-criteria: error

custom:
  - id: acme/no-skipped-hooks
    in: instructions
    forbid: '--no-verify\b'
    level: error
    message: The instructions tell the agent to skip the commit hooks.
    help: Delete the option. If a hook is too slow, ask the platform team to mend it.
  - id: acme/no-push
    require-deny: {tool: Bash, input: git push origin main}
    level: error
    message: The settings let an agent push.
    help: Add "Bash(git push *)" to the deny list.

scripts: [rules/]

locked:
  - features/pass-without-evidence
  - instructions/too-long
  - permissions/missing-deny
  - acme/no-push
  - acme/approved-hosts

# The length, criteria, evidence and allow/deny rules are errors, and advice becomes warnings.
rules:
  instructions/buried-constraint: warning
  instructions/no-boundaries: warning
  instructions/no-completion-rule: warning
  instructions/too-long: error
  instructions/topic-too-long: warning
  instructions/vague: warning
  features/contradicting-evidence: error
  features/missing-criteria: error
  features/no-verification-command: warning
  features/stale-evidence: warning
  features/unverifiable-criteria: error
  features/weak-evidence: error
  progress/no-next-steps: warning
  progress/too-long: warning
  permissions/missing-allow: error
  permissions/missing-deny: error
  permissions/verification-prompts: warning
  lifecycle/missing-init: warning
  lifecycle/stale-artifacts: warning
  cold-start/layout: warning
  cold-start/state: warning
  policy/unused-waiver: warning

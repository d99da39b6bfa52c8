# For agents that work unattended over many sessions: `strict`, and the files that carry work from one to the next.
extends: [strict]
rules:
  lifecycle/missing-checklist: warning
  lifecycle/missing-evaluator: warning
  lifecycle/missing-features: warning
  lifecycle/missing-handoff: warning
  lifecycle/unlocked-dependencies: warning

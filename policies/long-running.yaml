# For agents that work unattended over many sessions: `strict`, and the files that carry work from one to the next.
extends: [strict]
rules:

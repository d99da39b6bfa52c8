# The length, criteria, evidence and allow/deny rules are errors, and advice becomes warnings.
rules:

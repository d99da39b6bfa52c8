# Only the errors of `recommended`.
rules:

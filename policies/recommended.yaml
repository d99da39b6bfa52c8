# The default, and the bottom layer of every policy. An error is a fact, a warning is likely, and advice is taste.
rules:

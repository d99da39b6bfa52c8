"""Counts the items named on the command line."""

import sys
from collections import Counter

for item, amount in Counter(sys.argv[1:]).items():
    print(amount, item)

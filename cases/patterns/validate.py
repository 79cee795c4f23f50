"""Checks the number and the drawing. Rows may differ in length."""

import sys

limit, *rows = [line.rstrip() for line in sys.stdin.read().split("\n")]
if not (limit.isascii() and limit.strip().isdigit()):
    sys.exit("line 1 must be the number of generations to run, such as 100")
for number, row in enumerate(rows, start=2):
    if strange := row.strip(".O"):
        sys.exit(f"line {number} has {strange[0]!r}; draw with '.' for dead and 'O' for alive")

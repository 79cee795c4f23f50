"""Checks the row and the notes. Whether the row settles is for the solutions to find out."""

import sys

first, *rest = [line.strip() for line in sys.stdin.read().split("\n")]
label, _, row = first.partition(": ")
if label != "initial state" or not row or row.strip(".#"):
    sys.exit("line 1 is malformed: it must be 'initial state: ' and a row of '#' and '.'")
outcomes = {".....": "."}
for number, note in enumerate(rest, start=2):
    if not note:
        continue
    pattern, _, outcome = note.partition(" => ")
    if len(pattern) != 5 or pattern.strip(".#") or outcome not in (".", "#"):
        sys.exit(f"line {number} is malformed: a note is like '..#.# => #'")
    if outcomes.setdefault(pattern, outcome) != outcome:
        fault = "grows endless plants" if pattern == "....." else "contradicts an earlier note"
        sys.exit(f"line {number}, '{note}', {fault}")

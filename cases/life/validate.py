"""Checks a grid's form. Sizes past the site's 20 are allowed, since the solutions take them."""

import sys

header, *rest = sys.stdin.read().rstrip().splitlines() or [""]
numbers = header.split()
if len(numbers) != 3 or not all(n.isascii() and n.isdigit() and int(n) > 0 for n in numbers):
    sys.exit("line 1 must be three positive numbers: height, width and turns")
height, width, _ = map(int, numbers)
if len(rest) != 2 + height:
    sys.exit(f"expected two lines of rules and {height} rows, but {len(rest)} lines follow line 1")
for number, line in enumerate(rest, start=2):
    length, symbols = (9, "01") if number < 4 else (width, ".O")
    if len(line.strip()) != length or line.strip().strip(symbols):
        sys.exit(f"line {number} must be {length} of '{symbols[0]}' and '{symbols[1]}'")

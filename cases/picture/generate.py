"""generate.py SEED [SIZE]: a picture of overlapping rectangles. SIZE is about how many cells."""

import random
import sys

random.seed(int(sys.argv[1]))
side = min(max(round(int(sys.argv[2]) ** 0.5), 1), 12) if len(sys.argv) > 2 else 9
picture = [["."] * side for _ in range(side)]
for _ in range(side):
    top, left = random.randrange(side), random.randrange(side)
    bottom, right = top + random.randint(2, 5), left + random.randint(2, 5)
    for row in picture[top:bottom]:
        row[left:right] = "O" * len(row[left:right])

print(side, side)
for row in picture:
    print("".join(row))

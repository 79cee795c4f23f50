"""generate.py SEED [SIZE]: a random grid under a random rule. SIZE is about how many cells."""

import random
import sys

random.seed(int(sys.argv[1]))
if len(sys.argv) > 2:
    height = width = max(round(int(sys.argv[2]) ** 0.5), 1)
    turns = 20
else:
    height, width, turns = random.randint(1, 20), random.randint(1, 20), random.randint(1, 20)

print(height, width, turns)
for _rule in ("survival", "birth"):
    print("".join(random.choice("01") for _ in range(9)))
for _ in range(height):
    print("".join(random.choice(".O") for _ in range(width)))

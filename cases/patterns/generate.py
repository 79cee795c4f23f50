"""generate.py SEED [SIZE]: a random patch of cells. SIZE is about how many, dead or alive."""

import random
import sys

random.seed(int(sys.argv[1]))
if len(sys.argv) > 2:
    height = width = max(round(int(sys.argv[2]) ** 0.5), 1)
    print(50)
else:
    height, width = random.randint(1, 6), random.randint(1, 6)
    print(random.randint(0, 80))
for _ in range(height):
    print("".join(random.choice(".O") for _ in range(width)))

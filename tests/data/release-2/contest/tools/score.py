import sys
from pathlib import Path

weights, sides = (Path(name).read_text().split() for name in sys.argv[1:])
left = sum(int(weight) for weight, side in zip(weights, sides, strict=True) if side == "L")
print("Score =", max(left, sum(map(int, weights)) - left))

from common import numbers

masses = numbers("2019/inputs/01.txt")
print("Part 1:", sum(masses))
print("Part 2:", max(masses))

from common import numbers

print("Part 1:", f"{min(numbers('2019/inputs/03.txt')):03}")
print("Part 2:", "no")

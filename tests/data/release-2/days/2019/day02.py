from common import numbers

for depth in numbers("2019/inputs/02.txt"):
    print(depth, depth * 2, depth * 3)

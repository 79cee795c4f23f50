totals = {"L": 0, "R": 0}
for weight in map(int, input().split()):
    side = min(totals, key=totals.get)
    totals[side] += weight
    print(side)

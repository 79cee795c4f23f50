print("L " * len(input().split()))

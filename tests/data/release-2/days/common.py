def numbers(path):
    return [int(line) for line in open(path)]

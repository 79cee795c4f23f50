input_format: |
  n
  n lines: rank suit
constraints: |
  0 <= n <= 52
  1 <= rank <= 13
  suit in {C, D, H, S}
  distinct(rank, suit)

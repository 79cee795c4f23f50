input_format: |
  n
  n lines: x y a
constraints: |
  1 <= n <= 10^5
  0 <= x, y <= 10^5
  a in {1, 2}
  distinct(x, y)

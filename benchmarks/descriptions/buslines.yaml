input_format: |
  n m
constraints: |
  2 <= n <= 100
  1 <= m <= 10^4

input_format: |
  n m
  m lines: a b
  m lines: c d
constraints: |
  3 <= n <= 50
  0 <= m <= n(n-1)/2
  0 <= a, b, c, d < n
  simple(a, b)
  simple(c, d)

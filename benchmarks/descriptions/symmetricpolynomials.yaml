input_format: |
  n
  a[n+1]
  m
  b[m+1]
constraints: |
  0 <= n, m <= 10
  -1000 <= a, b <= 1000
  n = 0 or a[1] != 0
  m = 0 or b[1] != 0

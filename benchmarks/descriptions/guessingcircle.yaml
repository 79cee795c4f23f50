input_format: |
  n
  a[n]
constraints: |
  2 <= n <= 15000
  1 <= a <= 15000

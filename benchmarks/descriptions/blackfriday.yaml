input_format: |
  n
  a[n]
constraints: |
  1 <= n <= 100
  1 <= a <= 6

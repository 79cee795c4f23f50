input_format: |
  n
  a[n]
constraints: |
  1 <= n <= 1000
  1 <= a <= n

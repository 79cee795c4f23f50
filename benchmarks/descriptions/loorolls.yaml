input_format: |
  l n
constraints: |
  1 <= n <= l <= 10^10

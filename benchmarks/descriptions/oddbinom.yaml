input_format: |
  n
constraints: |
  1 <= n <= 10^11

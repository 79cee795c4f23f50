input_format: |
  n
  s
constraints: |
  1 <= n <= 10^6
  s matches [ATGC]{1,1000}

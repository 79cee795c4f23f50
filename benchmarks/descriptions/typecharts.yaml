# Not expressed: at least one row of the table fits all the observations.
input_format: |
  n m
  m lines: i j c
constraints: |
  1 <= n, m <= 10^5
  1 <= i, j <= n
  c in {x, -, =, +}

input_format: |
  n m k
  m lines: u v
  k lines: id a
constraints: |
  0 <= n <= 10^5
  1 <= m <= 10^5
  0 <= k <= n
  1 <= u, v <= n
  simple(u, v)
  1 <= id <= n
  distinct(id)
  1 <= a <= 1000

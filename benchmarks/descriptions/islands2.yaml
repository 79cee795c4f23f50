# Not expressed: islands are disjoint, and every palm is strictly inside one.
input_format: |
  n m k
  n lines: x y r
  m lines: px py h
constraints: |
  1 <= n <= 5000
  0 <= m <= 10000
  1 <= k <= 1000
  -10^6 <= x, y, px, py <= 10^6
  100 <= r <= 10^6
  1 <= h <= 10^4
  distinct(x, y)
  distinct(px, py)

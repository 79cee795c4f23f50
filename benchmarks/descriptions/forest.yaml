# Not expressed: the polygon is simple.
input_format: |
  n
  n lines: x y
  xa ya xb yb
  d
constraints: |
  3 <= n <= 250000
  -100000 <= x, y, xa, ya, xb, yb <= 100000
  0 < d <= 100000
  x, y, xa, ya, xb, yb, d has up to 4 decimals
  distinct(x, y)
  xa != xb or ya != yb

# Not expressed: an assignment exists (each component has as many roads as cities).
input_format: |
  n
  n lines: a b
constraints: |
  2 <= n <= 100000
  1 <= a, b <= n
  a != b

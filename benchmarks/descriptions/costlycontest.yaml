input_format: |
  n m k t
  s[n]
  d[m]
constraints: |
  1 <= k <= n <= 10^5
  1 <= m <= 100
  1 <= t, s, d <= 10^5

# Not expressed: s[k] is entry (i, j) of the k-th power of A, modulo 10^9 + 7.
input_format: |
  n i j
  s[2n-1]
  A[n][n]
constraints: |
  1 <= n <= 3000
  1 <= i, j <= n
  0 <= s, A < 10^9 + 7

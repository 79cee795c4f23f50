# Not expressed: friendship is transitive (each component is a clique).
input_format: |
  n m
  m lines: p q c
constraints: |
  1 <= n <= 200
  0 <= m <= 250
  1 <= p, q <= n
  0 <= c <= 10^6
  simple(p, q)

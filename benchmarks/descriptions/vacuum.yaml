input_format: |
  L1 L2 N
  N lines: tube
constraints: |
  1 <= L1, L2 <= 10000
  4 <= N <= 2000
  1 <= tube <= 10000

# Not expressed: low is not above high, and some transposition of the piece fits between them.
input_format: |
  n
  low high
  tone[n]
constraints: |
  1 <= n <= 1000
  low, high, tone matches ([ACDFG]#?|[BE])([1-9][0-9]{0,8}|1000000000)

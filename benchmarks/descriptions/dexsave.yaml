input_format: |
  d m
  mode
  k dice[k]
constraints: |
  0 <= d <= 30
  -10 <= m <= 10
  mode in {straight, advantage, disadvantage}
  0 <= k <= 5
  dice matches [+-]d([3-9]|10)

reference: right
input_format: |
  n
  a_1 ... a_n
constraints: |
  1 <= n <= 5
  -9 <= a_i <= 9
cases:
  - {name: sample, input: "3\n1 5 2", expected: 5}

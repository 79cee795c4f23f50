input_format: |
  n m
  n lines: row
constraints: |
  1 <= n, m <= 100
  row matches [.#]{m}
  sum(count(row, ".")) >= 1

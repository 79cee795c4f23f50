input_format: |
  n
  n lines:
    k
    name
    k lines: item
constraints: |
  1 <= n, k <= 10
  name, item matches [a-z]([a-z ]{0,98}[a-z])?
  distinct(name)

input_format: |
  s
constraints: |
  s matches [a-z]{1,1000000}

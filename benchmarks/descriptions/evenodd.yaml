input_format: |
  L R
constraints: |
  1 <= L <= R <= 10^18

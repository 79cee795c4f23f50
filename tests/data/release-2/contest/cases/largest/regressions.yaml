# Cases saved by `judge stress` and `judge add`. Edit freely: comments are kept.
cases:
  - name: stress-cf1f2f9e
    input: |
      1
      -1
    expected: -1
  - name: tie
    input: |
      2
      4 4

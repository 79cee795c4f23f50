# Cases saved by `judge stress` and `judge add`. Edit freely: comments are kept.
cases:
  - name: stress-2da5f6a9
    input: |
      101 1
    expected: 102

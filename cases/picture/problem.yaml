title: Grow a picture with Life
objective: minimize
checker: score.py
generator: generate.py
visualizer: frames.py
time_limit: 2s
input_format: |
  height width
  height lines: row
constraints: |
  1 <= height, width <= 12
  row matches [.O]{width}
cases:
  - name: heart
    input: |
      7 9
      .OO...OO.
      OOOO.OOOO
      OOOOOOOOO
      .OOOOOOO.
      ..OOOOO..
      ...OOO...
      ....O....
  - name: blots
    seeds: 1..11

# Print a grid of the picture's size that comes closest to the picture after one turn of Conway's
# Life. Cells outside the grid are dead. The score is the number of cells that differ.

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
  - name: dot
    input: |
      1 1
      O
  - name: block
    input: |
      2 2
      OO
      OO
  # On these two, a climb that looks at the wrong neighbours never ends.
  - name: bands
    input: |
      10 12
      OOOOOOOOOOOO
      OOOOOOOOOOOO
      OO.O.OOOOO..
      OOOOOOOOOOOO
      O.....OOO.O.
      OO.O.OOOOO..
      ..O......O..
      OO.O.OOOOO..
      OOOO..O.O.O.
      OOOOOOOOOOOO
  - name: pillars
    input: |
      8 7
      OOO..OO
      OOO..OO
      OOO..OO
      OOO..OO
      OOO..OO
      .OOO.O.
      OOO..OO
      OOO..OO
  - name: largest
    seeds: 1
    size: 144
  - name: blots
    seeds: 2..9

# CodinGame's "Custom Game of Life": apply a Life-like rule to a grid for some turns, and print it.
#
# Digit k of `survival`, counted from 0, is 1 if a live cell with k live neighbours survives. Digit
# k of `birth` is 1 if a dead cell with k live neighbours becomes alive. Conway's rule is 001100000
# and 000100000. O is alive and . is dead. A cell has eight neighbours, and cells outside the grid
# are always dead.
#
# Every solution reads standard input, so you can paste any of them into CodinGame.

title: Custom Game of Life
generator: generate.py
visualizer: frames.py
reference: naive
input_format: |
  height width turns
  survival
  birth
  height lines: row
# Sizes past the site's 20 are allowed, since the solutions take them.
constraints: |
  1 <= height, width, turns
  survival, birth matches [01]{9}
  row matches [.O]{width}

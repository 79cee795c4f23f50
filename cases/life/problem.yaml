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

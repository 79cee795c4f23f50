# Conway's Life on an infinite plane. The input is a number N, and then rows of . and O, which may
# differ in length. Run up to N generations. Stop at the first one that is empty, or that has the
# shape of an earlier one, in any position. Print one of these lines:
#
#   dies at <the empty generation>
#   still life from G
#   oscillator period P from G
#   spaceship period P moves DX DY from G
#   unsettled
#
# G is the earlier generation, and P is the period. DX DY is how far the shape moves in one period,
# where right and down are positive.

title: Life on the infinite plane
generator: generate.py
validator: validate.py
visualizer: frames.py
reference: naive

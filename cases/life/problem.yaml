title: Custom Game of Life
generator: generate.py
validator: validate.py
visualizer: frames.py
reference: naive

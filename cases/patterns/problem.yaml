title: Life on the infinite plane
generator: generate.py
validator: validate.py
visualizer: frames.py
reference: naive

title: Custom Game of Life
generator: generate.py
validator: validate.py
reference: naive

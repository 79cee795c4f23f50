title: Custom Game of Life
reference: naive

"""Shapes: named kinds of input that can be made again at any size, to find a worst case."""

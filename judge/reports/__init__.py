"""Showing results. A view turns a report into blocks, and a renderer turns blocks into text."""

"""Assessing results, and showing them.

A view turns a report into blocks. A renderer turns blocks into text.
"""

"""Blocks and results as text in one format."""

"""Guessing what the files that people already have are for."""

"""Guessing the description of an input, from samples, sources and validators."""

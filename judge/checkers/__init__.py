"""Comparing an output with the expected one, in bounded memory, and finding where they part."""

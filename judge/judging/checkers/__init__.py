"""Comparing an output with the expected one, in little memory, and finding where they differ."""

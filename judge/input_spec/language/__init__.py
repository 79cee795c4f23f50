"""The description of a problem's input: its language, and reading and checking an input by it."""

"""YAML, read as the text that was typed, with a line number for every value."""

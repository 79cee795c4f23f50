"""The settings `input_format` and `constraints`, when they are pasted from a statement."""

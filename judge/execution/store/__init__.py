"""Keeping results on disk: between commands, and within a run that is too large for memory."""

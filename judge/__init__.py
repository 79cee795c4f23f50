"""A local judge for programming puzzles."""

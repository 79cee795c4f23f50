"""The steps of reading a format block: its words, their indexes, its loops, and the format."""

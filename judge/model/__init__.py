"""Frozen data that every layer shares, with no colours and no I/O of its own."""

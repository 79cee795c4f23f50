"""Statistics on timings and scores, as pure functions."""

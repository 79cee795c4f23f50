"""From files to problems. Every loader gives the same `Problem`."""

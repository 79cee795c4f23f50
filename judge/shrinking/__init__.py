"""Making a failing input smaller. These know nothing of processes: they are given a test."""

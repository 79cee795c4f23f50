"""Making a failing input smaller. These modules start no process; they are given a test."""

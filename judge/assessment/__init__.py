"""What was promised, what happened, and the exit status."""

"""Running solutions, and turning what happened into verdicts."""

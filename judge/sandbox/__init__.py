"""The only code that starts a process. It gives facts, never verdicts."""

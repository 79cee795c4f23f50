"""Searching for inputs: the engine, stress tests, audits and mutants."""

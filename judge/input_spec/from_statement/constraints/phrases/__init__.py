"""Turning the formulas and the usual English phrases of a sentence into claims."""

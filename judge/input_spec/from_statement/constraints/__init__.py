"""Reading the rules of an input from the formulas and the phrases of a statement."""

"""The classic attacks: inputs that contest setters aim at a known weakness of a solution."""

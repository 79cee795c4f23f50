"""Finding the other files that make up a program, by the rules of its language."""

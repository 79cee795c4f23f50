"""Finding the layout that a statement describes in words."""

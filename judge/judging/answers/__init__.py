"""Finding the answers in what a script prints."""

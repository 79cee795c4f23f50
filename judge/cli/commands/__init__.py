"""One module for each command. Each has a function named `command`."""

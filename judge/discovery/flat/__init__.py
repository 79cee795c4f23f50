"""A folder with no project: sources, with their cases near them."""

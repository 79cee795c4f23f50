"""`judge record`: save today's answers as the expected ones."""

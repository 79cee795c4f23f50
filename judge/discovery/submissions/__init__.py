"""A folder or a zip with one entry for each author, as course systems export them."""

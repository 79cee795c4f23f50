"""Reading a description from a problem's statement."""

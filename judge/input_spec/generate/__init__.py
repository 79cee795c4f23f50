"""Making inputs from a description, and changing inputs that exist. Nothing here runs a program."""

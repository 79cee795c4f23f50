"""The command line. It is the only code that prints or exits."""

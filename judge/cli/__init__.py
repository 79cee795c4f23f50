"""One thin module a command: the only code that prints or exits."""

"""Other tools' formats, read into a `Draft` and laid out as a case file."""

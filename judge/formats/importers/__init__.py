"""Other tools' formats, read into a `Draft` and written as a case file."""

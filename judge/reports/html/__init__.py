"""The HTML report: one file, whose script builds the page from data and never parses it as HTML."""

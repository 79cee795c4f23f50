"""From a source to a command: the table of languages, their tools, and the build cache."""

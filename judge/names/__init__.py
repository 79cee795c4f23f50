"""The one set of rules for what the name of a source, a data file or a folder says."""

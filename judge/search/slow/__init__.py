"""The search for the input on which a solution is slowest."""

"""Sources of inputs that follow what the programs do: their coverage, comparisons and answers."""

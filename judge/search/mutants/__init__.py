"""Making the mistakes that people make, in a source. Only `syntax` imports tree-sitter."""

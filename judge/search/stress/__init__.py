"""`judge stress`: find a failing input, shrink it, and keep it as a case."""

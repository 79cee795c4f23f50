"""`judge bench`: which solution is really faster, and how each grows."""

"""Running jobs on the workers of a Dask scheduler, which share no files with the judge."""

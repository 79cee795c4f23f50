"""The judge's own format: YAML case files, pairs of files, and a folder of solutions."""

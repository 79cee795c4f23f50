"""Guessing the patterns of `judge.yaml` from the files of a repository. Nothing here runs them."""

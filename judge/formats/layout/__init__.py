"""A repository in its own layout, which `judge.yaml` describes."""

"""A repository whose own folders and names `judge.yaml` describes with patterns."""

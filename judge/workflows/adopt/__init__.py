"""`judge init --adopt`: guess a repository's layout, and write `judge.yaml`."""

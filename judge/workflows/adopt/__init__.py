"""`judge init --adopt`: guess where a repository keeps its files, and write `judge.yaml`."""

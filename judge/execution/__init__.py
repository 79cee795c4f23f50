"""Running jobs: threads, reuse, retries, giving up, and comparing answers with each other."""

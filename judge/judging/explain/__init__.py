"""Looking for the cause of a failure. Nothing here can change a verdict."""

"""From what the user asked for to the jobs that are to run. Nothing here runs a program."""

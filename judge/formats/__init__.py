"""Reading problems from files. Every format gives the same `Problem`."""

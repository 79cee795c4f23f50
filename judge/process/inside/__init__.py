"""The processes of a cell. They use the standard library alone, and little of it, to start fast.

    keeper        outside the namespaces; clears up when the supervisor ends
    supervisor    process 1 of the namespaces; watches each run and enforces its limits
    launcher      a small `sh`, or a warm Python, already restricted; forks the standbys
    standby       waits for a command, and becomes the program

A process inherits the peak memory of the one that forked it, so programs must come from a small
launcher. The launcher forks twice, so that the supervisor adopts the standby and gets its resource
usage. The next standby is forked while the program runs.
"""

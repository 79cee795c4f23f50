"""The processes of a sandbox. They import little, and only the standard library, to start fast.

    reaper            stays outside the namespaces, and cleans up when the supervisor ends
    supervisor        is process 1 of the namespaces; it watches each run and enforces its limits
    launcher          is a small `sh` or a warm Python, already restricted
    pre-forked child  is forked by the launcher, waits for a command, and becomes the program

A process inherits the peak memory of the one that forked it, so programs must come from a small
launcher. The launcher forks twice, so that the supervisor adopts the child and gets its resource
usage. The next child is forked while the program runs.

`isolated.py` is the supervisor for other people's code. It hides files with `own_root.py`, or
without namespaces with `allowed_files.py` and `file_calls.py`.
"""

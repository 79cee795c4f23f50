"""Python imports this at start-up. It writes down the running line, 50 times a CPU second.

A handler in Python would run only at the next call or loop, and so blame the wrong line.
`faulthandler` writes the stack at the very moment of the signal.
"""

import atexit
import faulthandler
import os
import signal

_INTERVAL = 0.02

# The variable is removed, so that the solution's own child processes are left alone.
if _name := os.environ.pop("JUDGE_SAMPLES", None):
    _file = os.open(os.path.join(os.environ["HOME"], _name), os.O_WRONLY | os.O_CREAT, 0o600)
    faulthandler.register(signal.SIGPROF, _file, all_threads=False)
    signal.setitimer(signal.ITIMER_PROF, _INTERVAL, _INTERVAL)
    atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)

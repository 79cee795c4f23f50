"""Looking inside a program: what it does on an input, and where its time goes.

Nothing here gives a verdict. Whatever fails only means that there is no profile.
"""

from judge.judging.profiling.counts import Profile
from judge.judging.profiling.profiler import Profiler
from judge.judging.profiling.samples import HotLine

__all__ = ["HotLine", "Profile", "Profiler"]

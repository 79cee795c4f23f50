"""The ways in which a build can fail."""

from __future__ import annotations

from judge.errors import JudgeError


class BuildFailure(JudgeError):
    """The compiler refused the source; the cause is its message."""

    log = ""  # All that the compiler said. The cause has only its start.


class MissingDependency(JudgeError):
    """A build needs something that it cannot get. That says nothing of the solution."""

"""Which failures are shown as one."""

import pytest

from judge.model.result import CrashKind, Outcome, Reason
from judge.model.verdict import Verdict
from judge.reports.failure_kinds import kind_key


def crash(status=1, exception="", message=""):
    return Outcome(Verdict.RE, message=message, crash=CrashKind(status, exception))


def error(message, reason=None):
    return Outcome(Verdict.JE, message=message, reason=reason)


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        (crash(message="it lacks a.txt"), crash(message="it lacks b.txt"), True),
        (crash(exception="KeyError"), crash(exception="IndexError"), False),
        (crash(10, message="status 10"), crash(11, message="status 11"), False),
        (error("no a", Reason.MISSING_DEPENDENCY), error("no b", Reason.MISSING_DEPENDENCY), True),
        (error("the checker crashed\nat 1"), error("the checker crashed\nat 2"), True),
        (error("the checker crashed"), error("it read another input"), False),
        # Reports of earlier releases do not say how a run crashed.
        (Outcome(Verdict.RE, message="SIGSEGV"), Outcome(Verdict.RE, message="SIGFPE"), False),
    ],
)
def test_failures_are_alike_by_their_causes(first, second, are_alike):
    keys = [kind_key(outcome.named("p", "a", "1", None)) for outcome in (first, second)]
    assert (keys[0] == keys[1]) == are_alike

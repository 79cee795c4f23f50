"""Verdicts, and what a solution may declare about them."""

from __future__ import annotations

from enum import StrEnum

from judge.data_class import DataClass


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIP = "SKIP"
    RAN = "RAN"
    DIFF = "DIFF"

    @property
    def passed(self) -> bool:
        return self in _PASSES

    @property
    def failed(self) -> bool:
        """Whether the solution itself did something wrong."""
        return self not in _NOT_FAILURES


_PASSES = (Verdict.AC, Verdict.RAN)
_NOT_FAILURES = (*_PASSES, Verdict.SKIP, Verdict.JE)
DECLARABLE = (Verdict.AC, Verdict.WA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE, Verdict.CE)


class Expectation(DataClass, frozen=True):
    """One thing that is declared of a solution.

    Every case in scope gets a permitted verdict, and at least one gets a required one.
    """

    permitted: tuple[Verdict, ...] = DECLARABLE
    required: tuple[Verdict, ...] = ()
    cases: frozenset[str] | None = None  # None is all of them.
    message: str | None = None  # Some checker's message holds this.
    score: tuple[float, float] | None = None  # The least and the most.
    group: str | None = None  # Whose `score` or `grade` is declared.
    partial: bool = False  # It is accepted, with less than the best score.
    grade: tuple[Verdict, ...] = ()  # The group's own verdict is one of these.
    until_break: bool = False  # `permitted` does not hold where a failure has stopped the group.

    def covers(self, case: str) -> bool:
        return self.cases is None or case in self.cases

    @classmethod
    def declaring(cls, verdicts: tuple[Verdict, ...]) -> Expectation:
        required = () if Verdict.AC in verdicts else verdicts
        return cls(tuple(dict.fromkeys((Verdict.AC, *verdicts))), required)


ALL_ACCEPTED = (Expectation(permitted=(Verdict.AC,)),)


def permits(expectations: tuple[Expectation, ...], case: str, verdict: Verdict) -> bool:
    return all(verdict in rule.permitted for rule in expectations if rule.covers(case))


def rules_out(expectations: tuple[Expectation, ...], case: str, verdict: Verdict) -> bool:
    """Whether a verdict breaks a declaration, whatever the other cases get."""
    rules = (rule for rule in expectations if not rule.until_break or verdict is Verdict.CE)
    return not permits(tuple(rules), case, verdict)


def declared_wrong(expectations: tuple[Expectation, ...]) -> bool:
    return not any(rule.cases is None and rule.permitted == (Verdict.AC,) for rule in expectations)

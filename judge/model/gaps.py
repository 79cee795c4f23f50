"""All that a run left unchecked. OK says nothing about these, so the summary names them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from judge.model.changes import Kind
from judge.model.report import Caveat, Report
from judge.model.result import Reason

UNCOMPARED = "with nothing to compare the output with"
_MOST_NAMES = 12
_RESCORED = "whose checker has changed since the baseline, so its scores may not be comparable"
SKIP_CAUSES = {
    Reason.SETTINGS: "skipped, as the settings say",
    Reason.NOTHING_TO_JUDGE: "skipped, because the entry has nothing to judge",
    Reason.MISSING_INPUT: "skipped, because the input file is missing",
    Reason.NO_FUNCTION: "skipped, because the part's function is missing",
    Reason.NO_TOOLCHAIN: "skipped, because the language cannot run here",
    Reason.GAVE_UP: "given up after too many timeouts",
}


class Gap(NamedTuple):
    number: int
    noun: str
    fate: str  # What happened to them.
    names: tuple[str, ...]
    label: str = ""  # Its word among the last line's counts, unless a verdict counts it already.

    def __str__(self) -> str:
        names = ", ".join(self.names[:_MOST_NAMES])
        if len(self.names) > _MOST_NAMES:
            names += f" and {len(self.names) - _MOST_NAMES:,} more"
        return f"{self.number:,} {self.noun}{'s' if self.number > 1 else ''} {self.fate}: {names}"


def gaps_of(report: Report) -> list[Gap]:
    not_run = report.run.not_run
    problems = {one.summary.name for one in report.problems} | {one.problem for one in not_run}

    def names(solutions: Iterable[tuple[str, str]]) -> tuple[str, ...]:
        several = len(problems) > 1
        return tuple(dict.fromkeys("/".join(pair) if several else pair[1] for pair in solutions))

    def gap(cause: Reason | Caveat, fate: str, label: str = "") -> Gap:
        affected = [one for one in report.solutions if one.unchecked[cause]]
        runs = sum(one.unchecked[cause] for one in affected)
        return Gap(runs, "run", fate, names((one.problem, one.solution) for one in affected), label)

    missing = names((one.problem, one.solution) for one in not_run)
    gone = [c for c in report.changes.items if c.kind is Kind.GONE] if report.changes else []
    gone_from = names((change.problem, change.solution) for change in gone)
    changes = report.changes
    alone = (
        names((c.problem, c.solution) for c in changes.scores if not c.lead.cases)
        if changes
        else ()
    )
    rescored = changes.other_scorers if changes else ()
    gaps = [
        *(gap(reason, fate) for reason, fate in SKIP_CAUSES.items()),
        Gap(sum(one.runs for one in not_run), "run", "not made", missing, "not run"),
        Gap(len(gone), "run", "in the baseline and not here", gone_from, "gone"),
        Gap(
            len(alone),
            "solution",
            "with no score in the baseline to compare with",
            alone,
            "without a baseline",
        ),
        Gap(len(rescored), "problem", _RESCORED, rescored, "with a changed checker"),
        gap(Caveat.UNCOMPARED, UNCOMPARED, "not compared"),
        gap(Caveat.DOUBTFUL, "passed with a doubt", "doubtful"),
        gap(Caveat.INPUT_UNREAD, "that never read the input", "without reading"),
        Gap(len(report.run.ignored), "item", "ignored", report.run.ignored, "ignored"),
    ]
    return [one for one in gaps if one.number]

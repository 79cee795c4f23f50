"""Why an audit with no survivor may still say little about the cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from judge.assessment.account import SHORTFALLS
from judge.errors import short_path
from judge.model.audit import AuditReport, MutantStatus
from judge.model.gaps import Gap, GapKind, counted_gap
from judge.model.result import Reason
from judge.planning.selection import Selection
from judge.search.audit.analysis import MutationAnalysis
from judge.search.describing import CONFIRMING_STEP
from judge.units import count

_FEWEST_CHANGES = 3
_LONGER = "Give a longer --time."
_OTHER_SOLUTION = "Audit another solution, with -s."
# An audit runs one solution, so it is no matter what else is missing.
_ABOUT_OTHER_SOLUTIONS = (GapKind.MISSING_SOLUTION, GapKind.MISSING_LANGUAGE, GapKind.UNUSED_RECORD)


def gaps_of_problem(selection: Selection, checker_faults: Sequence[str]) -> Iterator[Gap]:
    yield from (gap for gap in selection.gaps if gap.kind not in _ABOUT_OTHER_SOLUTIONS)
    if missing := [case.name for case in selection.cases if not case.has_input and not case.recipe]:
        fate = "left out, because the input file is missing"
        step = "Put the input where `judge list` says that it is missing."
        yield counted_gap(GapKind.MISSING_INPUT, len(missing), "case", fate, missing, step)
    if selection.problem.several_answers:
        text = "the statement says that several outputs are right, so a bug may look like one"
        yield Gap(GapKind.MISSING_CHECKER, text, SHORTFALLS[Reason.MAY_BE_RIGHT].step)
    if checker_faults:
        text = "the checker accepts spoiled outputs, so a bug may look like a right answer"
        yield Gap(GapKind.LOOSE_CHECKER, text, "Make the checker reject those outputs.")


def gaps_of_search(report: AuditReport, analysis: MutationAnalysis) -> Iterator[Gap]:
    kind = GapKind.WEAK_SEARCH
    if unchanged := analysis.mutants.unchanged_files:
        fate = "too large to change, in another language, or loaded by a full path"
        step = "Load it by a relative path, or audit another solution, with -s."
        yield counted_gap(kind, len(unchanged), "file", fate, [*map(short_path, unchanged)], step)
    if len(report.mutants) < _FEWEST_CHANGES:
        text = f"only {count(len(report.mutants), 'change')} could be made to {report.solution}"
        yield Gap(kind, text, _OTHER_SOLUTION)
    if report.untried:
        yield Gap(kind, f"{count(report.untried, 'change')} did not run on every case", _LONGER)
    yield from analysis.inputs.suspicions()
    if report.unconfirmed:
        text = f"{count(report.unconfirmed, 'change')} failed only on inputs that may be invalid"
        yield Gap(GapKind.UNCONFIRMED_INPUT, text, CONFIRMING_STEP)
    if report.counts[MutantStatus.UNKNOWN] == report.untried:
        return  # The cases killed all the rest, so nothing rests on the new inputs.
    if report.lacks_inputs:
        yield Gap(kind, "no new input could be tried, so nothing could survive", _LONGER)
    elif thin := analysis.barely_tried():
        text = f"{count(thin, 'change')} passed the cases, and then met few new inputs"
        yield Gap(kind, text, _LONGER)
    yield from analysis.inputs.gaps()

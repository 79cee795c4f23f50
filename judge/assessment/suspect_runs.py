"""Saying where a solution's verdicts may not mean what they seem to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from judge.model.problem import Solution
from judge.model.result import Basis, Reason, Result, row_title
from judge.model.summary import SolutionSummary
from judge.model.verdict import Verdict, declared_wrong


def doubt_warnings(
    solutions: Iterable[Solution | SolutionSummary], results: Iterable[Result], several_cases: bool
) -> Iterator[str]:
    """Give each solution's first doubt about one problem, and say if it ignores its input."""
    by_solution: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.is_suspect:
            by_solution[result.solution].append(result)
    wrong = {solution.name for solution in solutions if declared_wrong(solution.expectations)}
    for name, own in by_solution.items():
        who = f"{own[0].problem}: {name}"
        own = [result for result in own if result.verdict.passed or name not in wrong]
        if first := next((result for result in own if result.doubt), None):
            yield f"{who} on {row_title(first.case, first.part)}: {first.doubt}"
        unchecked = [
            result
            for result in own
            if result.verdict is Verdict.RAN and result.reason is not Reason.SAME_OUTPUT
        ]
        if file := next(filter(None, (result.other_file for result in unchecked)), None):
            yield f"{who} also read {file}, so its answer may be for that file"
        unread = [result for result in own if result.input_unread and result.verdict.passed]
        # A single case with an expected output shows for itself whether the answer fits.
        unproven = any(result.basis is not Basis.EXPECTED for result in unread)
        if unread and name not in wrong and (unproven or several_cases):
            yield (
                f"{who} never read its input on {unread[0].case},"
                " so its answer may be for another input"
            )

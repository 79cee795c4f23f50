"""Saying where the verdicts of a whole run may not mean what they seem to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from judge.judging.outputs import SHOWN
from judge.model.problem import Part, Problem
from judge.model.result import Basis, Result, row_title
from judge.model.verdict import Verdict


def doubt_warnings(problem: Problem, results: Iterable[Result]) -> Iterator[str]:
    """For each solution, the first doubt about its results, and whether it ignores its input."""
    by_solution: defaultdict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.problem == problem.name and result.is_suspect:
            by_solution[result.solution].append(result)
    wrong = {solution.name for solution in problem.solutions if solution.declared_wrong}
    for name, own in by_solution.items():
        own = [result for result in own if result.verdict.passed or name not in wrong]
        if first := next((result for result in own if result.doubt), None):
            yield f"{problem.name}: {name} on {row_title(first.case, first.part)}: {first.doubt}"
        unchecked = [result for result in own if result.verdict is Verdict.RAN]
        if file := next(filter(None, (result.other_file for result in unchecked)), None):
            yield f"{problem.name}: {name} also read {file}, so its answer may be for that file"
        unread = [result for result in own if result.input_unread and result.verdict.passed]
        # A single case with an expected output shows for itself whether the answer fits.
        unproven = any(result.basis is not Basis.EXPECTED for result in unread)
        if unread and name not in wrong and (unproven or len(problem.cases) > 1):
            yield (
                f"{problem.name}: {name} never read its input on {unread[0].case},"
                " so its answer may be for another input"
            )


def one_answer_notes(problem: Problem, results: Sequence[Result]) -> Iterator[str]:
    """Name each solution that gives one answer to cases whose expected answers differ."""
    series: defaultdict[tuple[str, Part], list[Result]] = defaultdict(list)
    for result in results:
        if result.problem == problem.name and result.ran and result.basis is Basis.EXPECTED:
            series[result.solution, result.part].append(result)
    wrong = {solution.name for solution in problem.solutions if solution.declared_wrong}
    cases = {case.name: case for case in problem.cases}
    for (name, part), own in series.items():
        verdicts = {result.verdict for result in own}
        if name in wrong or problem.is_interactive or verdicts - {Verdict.AC} != {Verdict.WA}:
            continue
        answer, *others = {result.answer or result.output for result in own}
        if others or not answer.strip() or len(answer) > SHOWN:
            continue
        if len({cases[result.case].expected[part].digest() for result in own}) > 1:
            yield (
                f"{name} gives the same answer to all {len(own):,} cases"
                f"{f' in part {part}' if part else ''}, although their expected answers differ."
                " Does it read the case's input?"
            )

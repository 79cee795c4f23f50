"""`judge report`: saved runs as one. A run's shards give just what the unsplit run would have."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError, Place, short_path
from judge.model.changes import Changes
from judge.model.cutoff import TimeoutCutoff, given_up
from judge.model.report import INTERRUPTED, Report
from judge.model.result import Result
from judge.model.summary import ProblemSummary


def merge(saved: Mapping[Path, Report]) -> Report:
    reports = list(saved.values())
    _refuse_overlaps(saved)
    missing = _missing_shards(saved)
    names = dict.fromkeys(problem.name for report in reports for problem in report.problems)
    problems, results = [], []
    for name in names:
        pieces = [
            problem for report in reports for problem in report.problems if problem.name == name
        ]
        problem = _joined(pieces, whole=not missing)
        problems.append(problem)
        results += _in_order(problem, [r for report in reports for r in report.results_of(problem)])
    stops = {report.stopped for report in reports} - {None}
    return Report(
        problems=tuple(problems),
        results=tuple(results),
        warnings=tuple(dict.fromkeys(text for report in reports for text in report.warnings)),
        errors=(*dict.fromkeys(text for report in reports for text in report.errors), *missing),
        stopped=INTERRUPTED if INTERRUPTED in stops else next(iter(stops), None),
        seconds=sum(report.seconds for report in reports),
        changes=_joined_changes(saved),
        not_run=tuple(one for report in reports for one in report.not_run),
        ignored=tuple(dict.fromkeys(name for report in reports for name in report.ignored)),
    )


def _refuse_overlaps(saved: Mapping[Path, Report]) -> None:
    """Choosing between two results for one run could hide a failure."""
    owners: dict[object, Path] = {}
    for path, report in saved.items():
        for result in report.results:
            if (first := owners.setdefault(result.key, path)) != path:
                cause = f"{short_path(first)} also has {result.solution} on {result.case}"
                raise JudgeError(cause, Place(path), "To compare two runs, use --baseline.")


def _missing_shards(saved: Mapping[Path, Report]) -> list[str]:
    shards = {path: report.shard for path, report in saved.items() if report.shard}
    if not shards:
        return []
    first_path, first = next(iter(shards.items()))
    for path, shard in shards.items():
        if (shard.plan, shard.total) != (first.plan, first.total):
            cause = f"it is a shard of another run than {short_path(first_path)} is"
            raise JudgeError(
                cause,
                Place(path),
                "Their cases, sources, limits, checkers or numbers of shards differ.",
            )
    present = {shard.index for shard in shards.values()}
    absent = (index for index in range(1, first.total + 1) if index not in present)
    return [f"shard {index}/{first.total} is missing" for index in absent]


def _joined(pieces: Sequence[ProblemSummary], whole: bool) -> ProblemSummary:
    cases = {case.name: case for piece in pieces for case in piece.cases}
    solutions = {solution.name: solution for piece in pieces for solution in piece.solutions}
    return replace(
        pieces[0],
        cases=tuple(sorted(cases.values(), key=lambda case: case.index)),
        solutions=tuple(solutions.values()),
        complete=whole and all(piece.complete for piece in pieces),
    )


def _in_order(problem: ProblemSummary, results: list[Result]) -> list[Result]:
    """No shard saw all of a solution's timeouts, so the rule for giving up is applied again."""
    cases = {case.name: case for case in problem.cases}
    ranks = {solution.name: rank for rank, solution in enumerate(problem.solutions)}
    exhaustive = {solution.name for solution in problem.solutions if solution.exhaustive}
    patience, ordered = TimeoutCutoff(), []
    for result in sorted(
        results, key=lambda r: (cases[r.case].index, r.part or 0, ranks[r.solution])
    ):
        case = cases[result.case]
        spent = result.solution not in exhaustive and patience.is_spent(
            result, case.group, case.index
        )
        ordered.append(given_up(result) if spent and result.ran else result)
        patience.note(result, case.group, case.index, case.time_limit)
    return ordered


def _joined_changes(saved: Mapping[Path, Report]) -> Changes | None:
    changes = [report.changes for report in saved.values() if report.changes]
    if len(changes) < len(saved):
        return None
    return replace(changes[0], items=tuple(item for one in changes for item in one.items))

"""Assessing saved runs again: several as one, only some solutions, or with more gaps allowed.

A run's shards give just what the whole run would have given.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from judge.assessment.assess import assess, in_order
from judge.assessment.baseline import score_changes
from judge.assessment.report import ProblemResult, Report
from judge.errors import JudgeError, Place, short_path, suggest
from judge.model.changes import Change, ChangeKind, Changes
from judge.model.gaps import Gap, GapKind, allowing
from judge.model.problem import matches
from judge.model.result import Caveat, Reason
from judge.model.summary import CaseSummary, ProblemSummary, RunSummary, Stop
from judge.units import show_limit

Item = TypeVar("Item")


def merge(saved: Mapping[Path, Report]) -> Report:
    _refuse_overlaps(saved)
    missing = _missing_shards(saved)
    runs = [report.run for report in saved.values()]
    pieces: dict[str, list[ProblemSummary]] = {}
    for problem in (problem for run in runs for problem in run.problems):
        pieces.setdefault(problem.name, []).append(problem)
    problems = tuple(_joined(own, whole=not missing) for own in pieces.values())
    stops = _union([run.stopped] for run in runs if run.stopped)
    merged = RunSummary(
        problems=problems,
        warnings=_union([*(run.warnings for run in runs), *map(_unlike_limits, pieces.values())]),
        errors=_union([*(run.errors for run in runs), missing]),
        stopped=Stop.INTERRUPTED if Stop.INTERRUPTED in stops else next(iter(stops), None),
        seconds=sum(run.seconds for run in runs),
        not_run=tuple(not_run for run in runs for not_run in run.not_run),
        gaps=_union([*(run.gaps for run in runs), *map(_unlike_scorers, pieces.values())]),
        strict=any(run.strict for run in runs),
        reuse=any(run.reuse for run in runs),
    )
    results = [result for report in saved.values() for result in report.results]
    report = assess(merged, in_order(problems, results))
    changes = _joined_changes(list(saved.values()), report)
    explanations = {
        key: text for report in saved.values() for key, text in report.explanations.items()
    }
    return dataclasses.replace(report, changes=changes, explanations=explanations)


def _union(groups: Iterable[Iterable[Item]]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


def _refuse_overlaps(saved: Mapping[Path, Report]) -> None:
    """Refuse two results for one run, since choosing between them could hide a failure."""
    owners: dict[object, Path] = {}
    for path, report in saved.items():
        for result in report.results:
            if (first := owners.setdefault(result.key, path)) != path:
                cause = f"{short_path(first)} also has {result.solution} on {result.case}"
                raise JudgeError(cause, Place(path), "To compare two runs, use --baseline.")


def _missing_shards(saved: Mapping[Path, Report]) -> list[str]:
    shards = {path: report.run.shard for path, report in saved.items() if report.run.shard}
    if not shards:
        return []
    first_path, first = next(iter(shards.items()))
    for path, shard in shards.items():
        if (shard.plan, shard.total) != (first.plan, first.total):
            cause = f"it is a shard of another run than {short_path(first_path)} is"
            hint = "Their cases, sources, limits, checkers or numbers of shards differ."
            raise JudgeError(cause, Place(path), hint)
    present = {shard.index for shard in shards.values()}
    absent = (index for index in range(1, first.total + 1) if index not in present)
    return [f"shard {index}/{first.total} is missing" for index in absent]


def _joined(pieces: Sequence[ProblemSummary], whole: bool) -> ProblemSummary:
    cases = {case.name: case for piece in pieces for case in piece.cases}
    solutions = {solution.name: solution for piece in pieces for solution in piece.solutions}
    limits = [piece.time_limit for piece in pieces if piece.time_limit]
    return replace(
        pieces[0],
        cases=tuple(sorted(cases.values(), key=lambda case: case.index)),
        solutions=tuple(solutions.values()),
        complete=whole and all(piece.complete for piece in pieces),
        allow=frozenset.intersection(*(piece.allow for piece in pieces)),
        notes=_union(piece.notes for piece in pieces),
        time_limit=max(limits, key=lambda limit: limit.seconds, default=None),
    )


def _unlike_limits(pieces: Sequence[ProblemSummary]) -> Iterator[str]:
    limits = sorted({piece.time_limit.seconds for piece in pieces if piece.time_limit})
    if len(limits) > 1:
        yield (
            f"{pieces[0].name}: these runs had different time limits"
            f" ({', '.join(map(show_limit, limits))}), so their timeouts may not be comparable."
            " Give each of them the same --time-limit"
        )


def _unlike_scorers(pieces: Sequence[ProblemSummary]) -> Iterator[Gap]:
    if len({(piece.objective, piece.scorer) for piece in pieces}) > 1:
        text = (
            f"{pieces[0].name}: these runs had different checkers, so their scores may not be"
            " comparable"
        )
        gap = Gap(GapKind.UNLIKE_RUNS, text, "Make them again with one checker.")
        yield from allowing([gap], pieces[0].allow)


def _joined_changes(reports: Sequence[Report], merged: Report) -> Changes | None:
    changes = [report.changes for report in reports if report.changes]
    if len(changes) < len(reports):
        return None
    items = {(c.problem, c.solution, c.case, c.part): c for change in changes for c in change.items}
    # A shard sees only its own timeouts, so the merge may give up on a run that the shard made.
    given_up = {
        result.key: result.verdict for result in merged.results if result.reason is Reason.GAVE_UP
    }
    for made in (result for report in reports for result in report.results if result.ran):
        if made.key in given_up:
            before = items.pop(made.key).before if made.key in items else made.verdict
            if before and before.passed:
                items[made.key] = Change(
                    ChangeKind.NEWLY_FAILING, *made.key, before, given_up[made.key]
                )
            elif before:
                items[made.key] = Change(ChangeKind.GONE, *made.key, before, None)
    leads: dict[tuple[str, str], dict[str, float]] = {}
    for change in (change for earlier in changes for change in earlier.scores):
        leads.setdefault((change.problem, change.solution), {}).update(change.leads)
    return dataclasses.replace(changes[0], items=tuple(items.values()), scores=score_changes(leads))


def narrowed(report: Report, patterns: Sequence[str]) -> Report:
    """Keep the solutions with these names or globs."""
    everyone, names = dict.fromkeys(solution.solution for solution in report.solutions), set()
    for pattern in patterns:
        found = [pattern] if pattern in everyone else [n for n in everyone if matches(n, pattern)]
        if not found:
            raise JudgeError(f"no solution is '{pattern}'", hint=suggest(pattern, everyone))
        names.update(found)
    problems = (
        replace(
            problem.summary,
            solutions=tuple(
                solution for solution in problem.summary.solutions if solution.name in names
            ),
            cases=_with_bests_of_others(report, problem, names),
            allow=problem.summary.allow | _lost_votes(problem, names),
        )
        for problem in report.problems
    )
    run = replace(
        report.run,
        problems=tuple(problem for problem in problems if problem.solutions),
        not_run=tuple(not_run for not_run in report.run.not_run if not_run.solution in names),
    )
    kept = assess(run, (result for result in report.results if result.solution in names))
    if changes := report.changes:
        items = tuple(change for change in changes.items if change.solution in names)
        scores = tuple(change for change in changes.scores if change.solution in names)
        changes = dataclasses.replace(changes, items=items, scores=scores)
    return dataclasses.replace(kept, changes=changes, explanations=report.explanations)


def _lost_votes(problem: ProblemResult, kept: Collection[str]) -> set[GapKind]:
    """Allow the gap that comes only from leaving out the solutions that took part in a vote."""
    own = (solution for solution in problem.solutions if solution.solution in kept)
    causes = Caveat.UNCOMPARED, Caveat.UNRECORDED
    was_open = any(solution.unchecked[cause] for solution in own for cause in causes)
    return set() if was_open else {GapKind.MISSING_ANSWER}


def with_allowed(report: Report, kinds: Collection[GapKind]) -> Report:
    problems = (replace(own, allow=own.allow.union(kinds)) for own in report.run.problems)
    run = replace(report.run, problems=tuple(problems), gaps=allowing(report.run.gaps, kinds))
    again = assess(run, report.results)
    return dataclasses.replace(again, changes=report.changes, explanations=report.explanations)


def _with_bests_of_others(
    report: Report, problem: ProblemResult, kept: Collection[str]
) -> tuple[CaseSummary, ...]:
    """Count the scores of the solutions that are left out among the best known ones."""
    objective, cases = (
        problem.summary.objective,
        {case.name: case for case in problem.summary.cases},
    )
    for result in report.results_of(problem):
        if objective and result.solution not in kept:
            case = cases[result.case]
            cases[case.name] = replace(
                case, best_score=objective.best(case.best_score, result.score)
            )
    return tuple(cases.values())

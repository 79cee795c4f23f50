"""Turning results into a report.

`assess` is the only way to make a report. It reads no file and runs nothing, so a whole run, merged
shards, a saved report and pytest all reach the same conclusions from the same results.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from judge.assessment.margins import Margins
from judge.assessment.report import ProblemResult, Report
from judge.assessment.result_list import ResultList
from judge.assessment.scoreboard import Scoreboard
from judge.assessment.suspect_runs import doubt_warnings
from judge.assessment.tally import SolutionTally
from judge.model.cutoff import TimeoutCutoff, given_up
from judge.model.gaps import GapKind
from judge.model.result import Basis, Reason, Result, uncompared
from judge.model.scoring import scores_out_of_range
from judge.model.summary import ProblemSummary, RunSummary
from judge.model.verdict import Verdict


def assess(run: RunSummary, results: Iterable[Result]) -> Report:
    """Assess results, which must be in order of problem, case, part and solution.

    They are read once, and few of them are kept in memory.
    """
    kept = ResultList()
    assessments = {summary.name: _Assessment(summary, run) for summary in run.problems}
    for name, own in groupby(results, attrgetter("problem")):
        assessments[name].read(
            (result for result in own if result.reason is not Reason.NO_ANSWER), kept
        )
    warnings, errors = list(run.warnings), list(run.errors)
    for assessment in assessments.values():
        faults = assessment.margins.faults()
        (errors if assessment.margins.is_strict else warnings).extend(faults)
        warnings += assessment.doubts()
    if run.strict and warnings:
        errors.append(f"with --strict, this warning is an error: {warnings[0]}")
    problems = tuple(assessment.conclusion() for assessment in assessments.values())
    errors += (fault for problem in problems for fault in _score_faults(problem))
    return Report(run, problems, kept, _distinct(warnings), _distinct(errors))


def in_order(problems: Sequence[ProblemSummary], results: Iterable[Result]) -> list[Result]:
    """Sort results as `assess` needs them. It raises KeyError for one that belongs nowhere."""
    cases = {
        (problem.name, case.name): (number, place)
        for number, problem in enumerate(problems)
        for place, case in enumerate(problem.cases)
    }
    ranks = {
        (p.name, solution.name): rank for p in problems for rank, solution in enumerate(p.solutions)
    }
    return sorted(
        results, key=lambda r: (cases[r.problem, r.case], r.part or 0, ranks[r.problem, r.solution])
    )


def rows_of(results: Iterable[Result]) -> Iterator[list[Result]]:
    """Group one problem's results by case and part."""
    return (list(row) for _, row in groupby(results, attrgetter("case", "part")))


class _Assessment:
    def __init__(self, summary: ProblemSummary, run: RunSummary) -> None:
        self._summary = summary
        # Unless every case was run, a verdict that is declared may have been among the others.
        self._is_whole = summary.complete and not run.stopped and not run.shard
        self.margins = Margins(summary, self._is_whole, is_shard=run.shard is not None)
        self._tallies = {
            solution.name: SolutionTally(summary, solution) for solution in summary.solutions
        }
        self._scoreboard = None
        if summary.objective:
            self._scoreboard = Scoreboard(summary.objective, list(self._tallies))
        self._machines: set[str] = set()
        self._span = range(0)
        self._rows = self._rows_without_answer = 0

    def read(self, results: Iterable[Result], kept: ResultList) -> None:
        cases = {case.name: case for case in self._summary.cases}
        cutoff, start = TimeoutCutoff(), len(kept)
        for row in rows_of(results):
            case = cases[row[0].case]
            for at, result in enumerate(row):
                tally = self._tallies[result.solution]
                series = result.problem, result.solution, result.part, case.group
                # The run may have started before the timeouts of earlier cases were known.
                if cutoff.is_reached(series, case.index) and result.ran and not tally.is_exhaustive:
                    row[at] = result = given_up(result.basis).named(*result.key)
                if result.verdict is Verdict.TLE:
                    cutoff.add_timeout(series, case.index, case.time_limit)
                tally.add(result, case)
                if result.machine and result.wall_ms:
                    self._machines.add(result.machine)
                if self._summary.time_limit:
                    self.margins.add(result)
                kept.append(result)
            self._rows += 1
            if self._scoreboard:
                self._scoreboard.add(case, row)
            if any(result.basis is not Basis.EXPECTED for result in row):
                self._rows_without_answer += 1
                if alone := uncompared(row):
                    self._tallies[alone.solution].add_uncompared(alone, case)
                # One solution that surely answered this input confirms those that agree with it.
                agreeing = [result for result in row if result.verdict.passed]
                if all(result.input_unread or result.other_file for result in agreeing):
                    for result in agreeing:
                        self._tallies[result.solution].add_unfounded()
        self._span = range(start, len(kept))

    def doubts(self) -> Iterator[str]:
        suspects = [
            result for tally in self._tallies.values() for result in tally.suspects.values()
        ]
        several_cases = len(self._summary.cases) > 1
        if GapKind.DOUBTFUL_ANSWER not in self._summary.allow:
            yield from doubt_warnings(self._summary.solutions, suspects, several_cases)
        if len(self._machines) > 1:
            yield (
                "the times come from unlike machines, so they cannot be compared, and a TLE may"
                f" depend on the machine: {'; '.join(sorted(self._machines))}"
            )

    def conclusion(self) -> ProblemResult:
        tallies = self._tallies.values()
        notes = [*self.margins.notes(), *self._summary.notes]
        notes += [note for tally in tallies for note in tally.one_answer_notes()]
        return ProblemResult(
            self._summary,
            tuple(tally.conclusion(self._is_whole) for tally in tallies),
            _distinct(notes),
            self._span,
            self._rows,
            self._rows_without_answer,
            self._scoreboard.standings() if self._scoreboard else None,
        )


def _score_faults(problem: ProblemResult) -> Iterator[str]:
    """Name the first solution whose scores the groups do not allow. The others would repeat it."""
    for solution in problem.solutions:
        if fault := next(scores_out_of_range(problem.summary.groups, solution.scores), None):
            yield f"{solution.problem} has a fault in its scoring: {solution.solution} gets {fault}"
            return


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))

"""Collecting rows as they finish, in any order, into what `assess` needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from judge.assessment.result_list import ResultList
from judge.content import RawFile, decode, digest_of, without_crlf
from judge.formats.recorded import digest_of_case
from judge.model.problem import Case, Problem, Role
from judge.model.result import Result
from judge.model.summary import CaseSummary, ProblemSummary, SolutionSummary, TimeLimitSummary
from judge.planning.plan import JudgedRow, Row
from judge.planning.selection import Selection

_INPUT_OF_A_PASS = 512
_INPUT_OF_A_FAILURE = 4096


class ResultCollector:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, str]] = Counter()  # By problem and solution.
        self._results = ResultList()
        self._spans: dict[Row, range] = {}
        self._cases: dict[str, dict[int, CaseSummary]] = {}  # By problem and index.

    def add(self, judged: JudgedRow) -> None:
        row, case, results = judged.row, judged.case, judged.results
        if not results:
            return
        start, failed = len(self._results), False
        for result in results:
            self._results.append(result)
            self.counts[result.problem, result.solution] += 1
            failed = failed or not result.verdict.passed
        self._spans[row] = range(start, start + len(results))
        cases = self._cases.setdefault(results[0].problem, {})
        if failed or row.index not in cases:
            cases[row.index] = summarise_case(case, row.index, failed)

    def results(self, rows: Iterable[Row]) -> Iterator[Result]:
        """Give the results of these rows, in their order."""
        return (self._results[at] for row in rows for at in self._spans.get(row, ()))

    def cases(self, problem: str) -> list[CaseSummary]:
        return [case for _, case in sorted(self._cases.get(problem, {}).items())]


def summarise(
    selection: Selection,
    cases: Sequence[CaseSummary],
    time_limit: TimeLimitSummary | None = None,
    notes: Sequence[str] = (),
) -> ProblemSummary:
    problem, paths = selection.problem, selection.outside_paths
    return ProblemSummary(
        name=problem.name,
        title=problem.title,
        cases=tuple(cases),
        solutions=tuple(
            SolutionSummary(
                solution.name,
                paths.get(solution.name, solution.name),
                solution.expectations,
                solution.exhaustive,
                solution.language_title,
                solution.parts[0] if solution.parts and solution.is_one_of_a_set else None,
                solution.submission,
            )
            for solution in selection.solutions
        ),
        complete=selection.complete,
        rerun_arguments=selection.rerun_arguments,
        reference=problem.reference.name if problem.reference else None,
        notes=tuple(notes),
        groups=problem.groups,
        grading=problem.grading,
        interactive=problem.is_interactive,
        time_limit=time_limit,
        in_layout=problem.in_layout,
        has_visualizer=problem.visualizer is not None,
        objective=problem.objective,
        scorer=digest_of_scorers(problem) if problem.objective else "",
        allow=problem.allow,
    )


def digest_of_scorers(problem: Problem) -> str:
    """Digest the main files of the programs that give a problem's scores."""
    validators = {validator.source for validator in problem.validators}
    paths = (
        source.path
        for source in problem.tools()
        if source not in validators and source.path.is_file()
    )
    return digest_of(chunk for path in paths for chunk in without_crlf(RawFile(path).chunks()))[:12]


def summarise_case(case: Case, index: int, failed: bool) -> CaseSummary:
    size = _INPUT_OF_A_FAILURE if failed else _INPUT_OF_A_PASS
    is_personal = case.role is Role.PERSONAL
    start = b"" if is_personal else case.input.head(size + 1)
    return CaseSummary(
        case.name,
        index,
        case.limits.time,
        str(case.place or ""),
        decode(start[:size]),
        len(start) > size,
        case.group,
        case.input.digest(),
        sum(map(len, case.input.chunks())) if failed else 0,
        is_personal,
        digest_of_case(case) if case.arguments or case.environment else "",
    )

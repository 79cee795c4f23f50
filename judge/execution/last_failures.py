"""Remembering what failed last time, for `--failed` and for watch mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from judge.execution.store import ResultStore
from judge.model.result import Result, ResultKey
from judge.planning.plan import JudgedRow, Row
from judge.planning.selection import Selection


class LastFailures:
    """A failure stays until that same run is made again, so a narrow run forgets no others."""

    def __init__(self, store: ResultStore, project_root: Path | None) -> None:
        self._store = store
        self._owner = ascii(str(project_root or Path.cwd()))  # Several folders may share a store.
        self.has_any = store.has_failures(self._owner)
        self.awaited: set[ResultKey] = set()  # Those that were loaded, and have not run again.
        self.on_rerun: Callable[[Result], None] | None = None

    def load(self, selections: Sequence[Selection]) -> None:
        """Await the runs that failed. A case whose name has changed is known by its input."""
        failures = self._store.failures(self._owner)
        cases = {
            (selection.name, case.name): case
            for selection in selections
            for case in selection.cases
        }
        cases = {key: case for key, case in cases.items() if case.has_input}
        self.awaited = set(failures)
        names_by_digest: dict[tuple[str, str], str] = {}
        for (problem, solution, name, part), digest in failures.items():
            if (case := cases.get((problem, name))) is None or case.input.digest() != digest:
                names_by_digest = names_by_digest or {
                    (owner, case.input.digest()): case.name for (owner, _), case in cases.items()
                }
                new_name = names_by_digest.get((problem, digest), name)
                self.awaited.add((problem, solution, new_name, part))

    def failed_first(self, rows: Sequence[Row]) -> Sequence[Row]:
        return sorted(rows, key=lambda row: not self._has_failed(row)) if self.awaited else rows

    def failed_only(self, rows: Sequence[Row]) -> list[Row]:
        """Keep the runs that failed. With no expected output, a row needs all of its solutions."""
        return [
            replace(
                row,
                solutions=[
                    solution for solution in row.solutions if row.key(solution) in self.awaited
                ],
            )
            if row.case.is_checked
            else row
            for row in filter(self._has_failed, rows)
        ]

    def record(self, judged: JudgedRow) -> None:
        expectations = {solution.name: solution.expectations for solution in judged.row.solutions}
        for result in judged.results:
            if result.is_unexpected(expectations[result.solution]):
                self._store.add_failure(self._owner, result.key, judged.case.input.digest())
            elif self.has_any:
                self._store.forget_failure(self._owner, result.key)
            if result.key in self.awaited:
                self.awaited.remove(result.key)
                if self.on_rerun:
                    self.on_rerun(result)

    def _has_failed(self, row: Row) -> bool:
        return not self.awaited.isdisjoint(row.result_keys())

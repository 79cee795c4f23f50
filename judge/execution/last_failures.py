"""Remembering what failed last time, for `--failed` and for watch mode."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from judge.execution.runner import JudgedRow
from judge.model.result import ResultKey
from judge.planning.selection import Selection
from judge.store.results import ResultStore


class LastFailures:
    """A failure stays until that same run is made again, so a narrow run forgets no others."""

    def __init__(self, store: ResultStore, project_root: Path | None) -> None:
        self._store = store
        self._owner = ascii(str(project_root or Path.cwd()))  # Several folders may share a store.
        self.has_any = store.has_failures(self._owner)

    def read(self, selections: Sequence[Selection]) -> frozenset[ResultKey]:
        """Give the runs that failed. A case whose name has changed is known by its input."""
        failures = self._store.failures(self._owner)
        cases = {(one.name, case.name): case for one in selections for case in one.cases}
        keys = set(failures)
        names_by_digest: dict[tuple[str, str], str] = {}
        for (problem, solution, name, part), digest in failures.items():
            if (case := cases.get((problem, name))) is None or case.input.digest() != digest:
                names_by_digest = names_by_digest or {
                    (owner, one.input.digest()): one.name for (owner, _), one in cases.items()
                }
                keys.add((problem, solution, names_by_digest.get((problem, digest), name), part))
        return frozenset(keys)

    def record(self, judged: JudgedRow) -> None:
        expectations = {one.name: one.expectations for one in judged.row.solutions}
        for result in judged.results:
            if result.is_unexpected(expectations[result.solution]):
                self._store.add_failure(self._owner, result.key, judged.case.input.digest())
            elif self.has_any:
                self._store.forget_failure(self._owner, result.key)

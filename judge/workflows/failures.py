"""Remembering what failed last, for `--failed` and for watch mode."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path

from judge.content import digest_of
from judge.files import locked, write_atomically
from judge.model.problem import Problem
from judge.model.report import Report
from judge.model.result import ResultKey


class LastFailures:
    """A failure stays until that same run is made again, so narrow runs forget no others."""

    def __init__(self, state: Path, project_root: Path | None) -> None:
        owner = "" if project_root else "-" + digest_of([os.fsencode(Path.cwd())])
        self._path = state / f"failures{owner}.json"

    def read(self, problems: Sequence[Problem]) -> frozenset[ResultKey]:
        """The runs that failed. An unnamed case whose number has changed is known by its input."""
        failures = self._read()
        cases = {(one.name, case.name): case for one in problems for case in one.cases}
        keys = set(failures)
        names_by_digest: dict[tuple[str, str], str] = {}
        for (problem, solution, name, part), digest in failures.items():
            if (case := cases.get((problem, name))) is None or case.input.digest() != digest:
                names_by_digest = names_by_digest or {
                    (owner, one.input.digest()): one.name for (owner, _), one in cases.items()
                }
                keys.add((problem, solution, names_by_digest.get((problem, digest), name), part))
        return frozenset(keys)

    def update(self, report: Report) -> None:
        digests = {(one.name, c.name): c.digest for one in report.problems for c in one.cases}
        made = {result.key for result in report.results}
        with locked(self._path.parent):
            old = self._read()
            new = {key: digest for key, digest in old.items() if key not in made}
            new |= {key: digests[key[0], key[2]] for key in report.failed_runs}
            if new != old:
                write_atomically(self._path, json.dumps(list(new.items())).encode())

    def _read(self) -> dict[ResultKey, str]:
        """Each failed run, with the digest of its input. A file that cannot be read is empty."""
        try:
            return {
                (a, b, c, d): digest for (a, b, c, d), digest in json.loads(self._path.read_bytes())
            }
        except (OSError, ValueError, TypeError):
            return {}

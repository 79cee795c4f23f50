"""Remembering what failed last, for `--failed` and for watch mode."""

from __future__ import annotations

import json
import os
from pathlib import Path

from judge.content import digest_of
from judge.files import locked, write_atomically
from judge.model.report import Report
from judge.model.result import Key


class LastFailures:
    """A failure stays until that same run is made again, so narrow runs forget no others."""

    def __init__(self, state: Path, project_root: Path | None) -> None:
        owner = "" if project_root else "-" + digest_of([os.fsencode(Path.cwd())])
        self._path = state / f"failures{owner}.json"

    def read(self) -> frozenset[Key]:
        try:
            return frozenset((a, b, c, d) for a, b, c, d in json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return frozenset()

    def update(self, report: Report) -> None:
        with locked(self._path.parent):
            old = self.read()
            if (
                new := (old - {result.key for result in report.results}) | report.failed_runs
            ) != old:
                write_atomically(self._path, json.dumps(list(new)).encode())

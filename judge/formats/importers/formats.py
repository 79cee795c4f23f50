"""Telling the formats apart, by what a file holds."""

from __future__ import annotations

from pathlib import Path

from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.importers.codingame import read_codingame
from judge.formats.importers.companion import read_companion
from judge.formats.importers.draft import Draft
from judge.formats.importers.json_values import Value, parse_json
from judge.formats.importers.zipped import read_zip
from judge.units import MB, show_bytes

LARGEST_JSON = 64 * MB


def read_file(path: Path, scratch: Path) -> list[Draft]:
    """The drafts may refer to files in `scratch`."""
    data = RawFile(path).head(LARGEST_JSON + 1)
    if data.startswith(b"PK") or path.suffix.lower() == ".zip":
        return [read_zip(path, scratch)]
    if len(data) > LARGEST_JSON:
        cause = f"larger than the limit of {show_bytes(LARGEST_JSON)}"
        raise JudgeError(cause, Place(path), "Large cases can come in a zip.")
    return read_json(data, path)


def read_json(data: bytes, file: Path | None = None) -> list[Draft]:
    root = parse_json(data, file)
    problems = root.items() if isinstance(root.data, list) else [root]
    if not problems:
        raise root.error("is an empty list")
    return [_read_problem(problem) for problem in problems]


def _read_problem(problem: Value) -> Draft:
    if problem.field("lastVersion").data is not None:
        return read_codingame(problem)
    if problem.field("tests").data is not None:
        return read_companion(problem)
    hint = "Import takes Competitive Companion's JSON, a CPH .prob, a CodinGame export or a zip."
    raise problem.error("is not a problem: it has neither 'tests' nor 'lastVersion'", hint)

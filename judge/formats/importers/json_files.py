"""Reading a file to import, which is a zip of cases or JSON in one of the registered formats."""

from __future__ import annotations

from pathlib import Path

from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.importers.draft import Draft
from judge.formats.importers.json_values import Value, parse_json
from judge.formats.importers.zipped import read_zip
from judge.formats.registry import import_formats
from judge.units import MB, show_bytes

LARGEST_JSON = 64 * MB


def read_file(path: Path, scratch: Path) -> list[Draft]:
    """Read the problems in a file. The drafts may refer to files in `scratch`."""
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
    formats = import_formats()
    for candidate in formats:
        if problem.field(candidate.key).data is not None:
            return candidate.read(problem)
    keys = " nor ".join(sorted((f"'{one.key}'" for one in formats), reverse=True))
    hint = f"Import takes {', '.join(one.title for one in formats)}, or a zip."
    raise problem.error(f"is not a problem: it has neither {keys}", hint)

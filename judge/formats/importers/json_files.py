"""Reading JSON that holds a problem, or a list of them, in one of the registered formats."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

import msgspec

from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.importers.draft import Draft
from judge.formats.registry import json_formats
from judge.units import MB, show_bytes

LARGEST_JSON = 64 * MB
_MOST_VALUES = 2_000_000  # Each takes many times the memory of its text.
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def read_json_file(path: Path) -> list[Draft]:
    if len(data := RawFile(path).head(LARGEST_JSON + 1)) > LARGEST_JSON:
        cause = f"larger than the limit of {show_bytes(LARGEST_JSON)}"
        raise JudgeError(cause, Place(path), "Large cases can come in a zip.")
    return read_json(data, path)


def read_json(data: bytes, file: Path | None = None) -> list[Draft]:
    root, place = _parse(data, file), Place(file) if file else None
    if not isinstance(root, list):
        return [_read_problem(root, "$", place)]
    if not root:
        raise JudgeError("the JSON is an empty list", place)
    return [_read_problem(problem, f"$[{at}]", place) for at, problem in enumerate(root)]


def _read_problem(problem: Any, where: str, place: Place | None) -> Draft:
    formats = json_formats()
    for _, key, schema in formats:
        if isinstance(problem, dict) and problem.get(key) is not None:
            try:
                return msgspec.convert(problem, schema).draft()
            except msgspec.ValidationError as error:
                raise JudgeError(str(error).replace("`$", f"`{where}"), place) from None
    keys = " nor ".join(sorted((f"'{known.key}'" for known in formats), reverse=True))
    hint = f"Import takes {', '.join(known.title for known in formats)}, or a zip."
    raise JudgeError(f"the JSON at `{where}` is not a problem: it has neither {keys}", place, hint)


def _parse(data: bytes, file: Path | None) -> Any:
    """Parse JSON in UTF-8, UTF-16 or UTF-32. Unlike msgspec, `json` gives an error's line."""
    line, hint = None, ""
    try:
        text = data.decode(json.detect_encoding(data), "surrogatepass")
        if not _has_too_many_values(text):
            return json.loads(text, parse_int=float)
        cause = f"the JSON has more than the limit of {_MOST_VALUES:,} values"
        hint = "Many cases can come in a zip."
    except json.JSONDecodeError as error:
        line = error.lineno
        cause = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    except UnicodeDecodeError as error:
        cause = f"not JSON: it is not valid {error.encoding.upper()} at byte {error.start}"
    except RecursionError:
        cause = "the JSON is nested too deep"
    raise JudgeError(cause, Place(file, line) if file else None, hint)


def _has_too_many_values(text: str) -> bool:
    def punctuation(text: str) -> int:
        return text.count(",") + text.count("[") + text.count("{")

    if punctuation(text) <= _MOST_VALUES:
        return False
    return punctuation(_STRING.sub("", text, count=2 * _MOST_VALUES)) > _MOST_VALUES

"""JSON values that know where they are, so that an error can name the field."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from judge.content import Bytes
from judge.errors import JudgeError, Place

Kind = TypeVar("Kind")
_MOST_VALUES = 2_000_000  # Each takes many times the memory of its text.
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


@dataclass(frozen=True)
class Value:
    data: Any  # None for a field that is null or absent.
    file: Path | None
    trail: str = ""

    def error(self, fault: str, hint: str = "") -> JudgeError:
        place = Place(self.file) if self.file else None
        return JudgeError(f"{self.trail or 'the JSON'} {fault}", place, hint)

    def field(self, key: str) -> Value:
        fields = {} if self.data is None else self._of_kind(dict, "an object")
        return Value(fields.get(key), self.file, f"{self.trail}.{key}".removeprefix("."))

    def items(self) -> list[Value]:
        items = enumerate(self._of_kind(list, "a list"))
        return [Value(item, self.file, f"{self.trail}[{at}]") for at, item in items]

    def text(self, default: str | None = None) -> str:
        if self.data is None and default is not None:
            return default
        return self._of_kind(str, "text")

    def content(self) -> Bytes:
        try:
            return Bytes(self.text().encode())
        except UnicodeEncodeError:
            raise self.error("holds half of a surrogate pair, which is not text") from None

    def optional_content(self) -> Bytes | None:
        return None if self.data is None else self.content()

    def flag(self) -> bool:
        return self.data is not None and self._of_kind(bool, "true or false")

    def number(self) -> float:
        return self._of_kind(float, "a number")

    def _of_kind(self, kind: type[Kind], description: str) -> Kind:
        if not isinstance(self.data, kind):
            raise self.error("is missing" if self.data is None else f"must be {description}")
        return self.data


def parse_json(data: bytes, file: Path | None) -> Value:
    """Parse JSON in UTF-8, UTF-16 or UTF-32, with or without a BOM."""
    line = None
    try:
        text = data.decode(json.detect_encoding(data), "surrogatepass")
        if _has_too_many_values(text):
            cause = f"the JSON has more than the limit of {_MOST_VALUES:,} values"
            raise JudgeError(cause, Place(file) if file else None, "Many cases can come in a zip.")
        return Value(json.loads(text, parse_int=float), file)
    except json.JSONDecodeError as error:
        line = error.lineno
        cause = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    except UnicodeDecodeError as error:
        cause = f"not JSON: it is not valid {error.encoding.upper()} at byte {error.start}"
    except RecursionError:
        cause = "the JSON is nested too deep"
    raise JudgeError(cause, Place(file, line) if file else None)


def _has_too_many_values(text: str) -> bool:
    def punctuation(text: str) -> int:
        return text.count(",") + text.count("[") + text.count("{")

    if punctuation(text) <= _MOST_VALUES:
        return False
    return punctuation(_STRING.sub("", text, count=2 * _MOST_VALUES)) > _MOST_VALUES

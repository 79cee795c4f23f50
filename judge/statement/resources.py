"""The limits of time and memory that a statement gives."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeVar

from judge.model.statement import Fact
from judge.units import parse_bytes, parse_seconds

T = TypeVar("T")

_NUMBER = r"[\s:\uff1a|;=]{0,6}\$?(?P<number>\d{1,7}(?:[.,]\d{1,3})?)\$? ?"
_TIME = re.compile(
    r"(?i)(?:(?:cpu )?time[ -]?limit(?: per test)?|tidsgräns|limite de temps|zeitlimit"
    r"|ограничение по времени(?: на тест)?|(?:実行)?時間制限|时间限制|시간 제한)"
    rf"{_NUMBER}(?:(?P<unit>ms|millisecond|мс)|s(?:e[ck]\w*)?(?![a-z])|сек|秒|초)\w{{0,6}}"
)
_MEMORY = re.compile(
    r"(?i)(?:memory[ -]?limit(?: per test)?|minnesgräns|limite de mémoire|speicherlimit"
    r"|ограничение по памяти(?: на тест)?|メモリ制限|(?:内存|空间)限制|메모리 제한)"
    rf"{_NUMBER}(?P<unit>[kmg](?=i?b|o\b|[a-z]{{3}}byte)|м(?=егабайт)|мб)\w{{0,9}}"
)

_OF_SOMETHING_ELSE = re.compile(r"(?i)\b(?:stack|compil\w+|build) \Z")
# As in `1s - 3s`, or `1 s (Java: 3 s)`. Which of them holds is not known.
_SECOND_VALUE = re.compile(
    r"(?i) ?(?:[-–~(,/]|to\b|for\b)(?:(?!limit|size|stack|source|code|\. )[^\n\d]){0,30}"
    r"\d[\d.]{0,9} ?(?:(?P<time>m?s|sec\w*)|[kmg]i?b|[a-z]{4}bytes)\b"
)


def time_limit_in(text: str) -> Fact[float] | None:
    return _only(_TIME, text, lambda number, unit: parse_seconds(number + ("ms" if unit else "s")))


def memory_limit_in(text: str) -> Fact[int] | None:
    return _only(_MEMORY, text, lambda number, unit: parse_bytes(number + _latin(unit)))


def words_about_limits(text: str) -> list[str]:
    return [found[0] for pattern in (_TIME, _MEMORY) for found in pattern.finditer(text)]


def _latin(unit: str) -> str:
    return unit if unit.isascii() else "m"


def _only(pattern: re.Pattern[str], text: str, parse: Callable[[str, str], T]) -> Fact[T] | None:
    """The limit, unless the text gives several that differ."""
    facts = {}
    for found in pattern.finditer(text):
        if _OF_SOMETHING_ELSE.search(text, max(found.start() - 20, 0), found.start()):
            continue
        second = _SECOND_VALUE.match(text, found.end())
        if second and bool(second["time"]) == (pattern is _TIME):
            return None
        number = re.sub(r",(?=\d{3})", "", found["number"]).replace(",", ".")
        try:
            value = parse(number, found["unit"] or "")
        except ValueError:
            return None
        facts[value] = Fact(value, " ".join(found[0].split()))
    return next(iter(facts.values())) if len(facts) == 1 else None

"""Reading the year, the day and the part in a path, and the patterns that the path may follow."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

_YEAR = re.compile(
    r"(?<!\d)20(?:1[5-9]|[23]\d)(?!\d)"
    r"|(?:(?<=aoc)|(?<=\by)|(?<=year))(?:1[5-9]|2\d)(?!\d)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
_BEFORE_A_DAY = re.compile(r"(?:da[yg]|tag|jour|dia|(?<![a-z])d)[-_ .]?$|20\d\d[-_]12[-_]$", re.I)
_DATE_AS_FOLDERS = re.compile(r"20\d\d/(?P<month>12)/[0-2]\d/")
_BEFORE_NO_DAY = re.compile(
    r"(?:part|pt|star|python|py|\bv|utf-?|int|base|md|vec|point)[-_ ]?$", re.I
)
_BEFORE_A_PART = re.compile(
    r"(?:part|pt|star|task|puzzle|problem|sol(?:ution|ver?)?|answer|main"
    r"|(?<![a-z])[pq]|/|\d|\d[-_. ])[-_ ]?$",
    re.I,
)
_PART_IN_LETTERS = re.compile(
    r"(?:(?<=part)|(?<=part[-_ ])|(?<=\d)|(?<=\d[-_.]))(?:one|two|[ab])(?![a-z\d])"
    r"|(?<=/)[ab](?=\.\w+$)",
    re.IGNORECASE,
)
_TITLE = re.compile(r"(\{day(?::\w+)?\}[-_ .]+)[^/{}.]*[^\W\d_][^/{}.]*(?=/|\.\w+$|[-_]\{part)")
_LAST_DAY = 25
_MOST_PATTERNS = 16


class Date(NamedTuple):
    year: int | None
    day: int


class _Slot(NamedTuple):
    start: int
    end: int
    choices: tuple[str, ...]


def date_of(path: str) -> Date | None:
    year, day = _year_in(path), _day_in(path)
    return Date(2000 + int(year[0]) % 100 if year else None, int(day[0])) if day else None


def is_plainly_a_day(path: str) -> bool:
    """Whether a path's day is a number by itself or follows a word for a day, unlike `round2`."""
    if (day := _day_in(path)) is None:
        return False
    return not path[: day.start()][-1:].isalpha() or bool(
        _BEFORE_A_DAY.search(path, 0, day.start())
    )


def patterns_for(path: str, with_year: bool = True, with_part: bool = True) -> list[str]:
    """List the patterns that a path with a day in it may follow. Plainer ones come first."""
    if (day := _day_in(path)) is None or {*"{}*"} & {*path}:
        return []
    slots = sorted(_slots(path, day, with_year, with_part))
    patterns = []
    for chosen in islice(product(*(slot.choices for slot in slots)), _MOST_PATTERNS):
        pattern = path
        for slot, text in reversed(list(zip(slots, chosen, strict=True))):
            pattern = pattern[: slot.start] + text + pattern[slot.end :]
        patterns.append(pattern)
    titled = [_TITLE.sub(r"\1*", pattern) for pattern in patterns]
    return list(dict.fromkeys([*patterns, *titled]))


def padded_like(pattern: str, paths: list[str]) -> str:
    """Say in a pattern how its files write the day, so that a missing one is named rightly."""
    days = [day[0] for path in paths if (day := _day_in(path)) and int(day[0]) < 10]
    if not days or len({len(day) for day in days}) > 1:
        return pattern
    return pattern.replace("{day}", "{day:02}" if len(days[0]) == 2 else "{day:d}")


def _year_in(path: str) -> re.Match[str] | None:
    return max(_YEAR.finditer(path), key=lambda found: (len(found[0]), found.start()), default=None)


def _numbers_in(path: str) -> list[re.Match[str]]:
    years = {found.start() for found in _YEAR.finditer(path)}
    return [found for found in _NUMBER.finditer(path) if found.start() not in years]


def _day_in(path: str) -> re.Match[str] | None:
    numbers = [found for found in _numbers_in(path) if 1 <= int(found[0]) <= _LAST_DAY]
    if date := _DATE_AS_FOLDERS.search(path):
        numbers = [found for found in numbers if found.start() != date.start("month")]
    named = (found for found in numbers if _BEFORE_A_DAY.search(path, 0, found.start()))
    plain = (found for found in numbers if not _BEFORE_NO_DAY.search(path, 0, found.start()))
    return next(named, None) or next(plain, None)


def _slots(path: str, day: re.Match[str], with_year: bool, with_part: bool) -> Iterator[_Slot]:
    yield _Slot(*day.span(), ("{day}",))
    if with_year and (year := _year_in(path)):
        yield from (
            _Slot(*match.span(), ("{year}",))
            for match in _YEAR.finditer(path)
            if match[0] == year[0]
        )
    for number in _numbers_in(path):
        if number.start() == day.start():
            continue
        is_part = int(number[0]) in (1, 2) and _BEFORE_A_PART.search(path, 0, number.start())
        choices = [
            "{part}" if is_part and with_part and number.start() > day.start() else number[0]
        ]
        if int(number[0]) == int(day[0]):  # A small number is the day only if that fits more files.
            choices.insert(0 if len(number[0]) > 1 or int(number[0]) > 2 else 1, "{day}")
        yield _Slot(*number.span(), tuple(choices))
    if with_part:
        yield from (
            _Slot(*match.span(), ("{part}",))
            for match in _PART_IN_LETTERS.finditer(path, day.end())
        )

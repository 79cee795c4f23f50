"""What a source's name says: the problem that it belongs to, and what it is for."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from judge.names.folders import CASE_FOLDERS


class Purpose(Enum):
    SOLUTION = auto()
    BRUTE_FORCE = auto()
    GENERATOR = auto()
    CHECKER = auto()
    VALIDATOR = auto()
    INTERACTOR = auto()
    DEVELOPMENT = auto()  # A template, or a script that tests or debugs a solution.
    UTILITY = auto()  # Such as `run` or `plot`, which a folder's only solution may be called too.


class _Words(NamedTuple):
    """The words for one purpose. Each may also be a whole name, with or without a number.

    The first three letters of a word must not be optional.
    """

    at_either_end: str = ""
    at_the_end: str = ""  # A problem's name may start with these, as `generate_parentheses` does.
    alone: str = ""


_WORDS = {
    Purpose.SOLUTION: _Words(
        "main|sol|soln|solution|solve|code|program|fast|alt|old|wa|tle|copy|v[0-9]+", alone="index"
    ),
    Purpose.BRUTE_FORCE: _Words("brute|brute[-_]?force|bf|slow|naive", "correct|reference|stupid"),
    Purpose.GENERATOR: _Words(
        "gen|generator", "generate", "generate[-_]?(?:test|input|case|data|random)[a-z_-]*"
    ),
    Purpose.CHECKER: _Words("checker|check|chk", alone="scorer|spj"),
    Purpose.VALIDATOR: _Words("validator"),
    Purpose.INTERACTOR: _Words("interactor"),
    Purpose.DEVELOPMENT: _Words(
        "template|stress|debug|tester|testing[-_]tool", "skeleton", "run[-_]?tests?"
    ),
    Purpose.UTILITY: _Words(
        "visuali[sz](?:e|er|ation)|benchmarks?",
        "bench|vis|viz|utils?",
        "run|build|setup|plot|helpers?",
    ),
}
_STARTS = {
    purpose: {start for own in words for start in re.findall(r"(?:^|\|)([a-z]{0,3})", own) if own}
    for purpose, words in _WORDS.items()
}
_SOLVING = (Purpose.SOLUTION, Purpose.BRUTE_FORCE)
_AIDS = (Purpose.DEVELOPMENT, Purpose.UTILITY)
_TEST = re.compile(r"^(?:conf)?tests?(?:$|[_.-])|[_.-](?:tests?|spec)$|[a-z\d](?:Tests?|Spec)$")
_NOTHING = "(?!)"
_SHORTEST_PART = 4  # A shorter name may be in a folder's name by chance.


class SourceName(NamedTuple):
    problem: str  # In lower case.
    purpose: Purpose = Purpose.SOLUTION
    is_generic: bool = False  # Such as `main` or `brute`, which name no problem.

    @property
    def solves(self) -> bool:
        return self.purpose in _SOLVING


def source_name(stem: str) -> SourceName:
    """Read a source's name. `a`, `a_fast` and `brute-a` all belong to the problem `a`."""
    for purpose in _WORDS:
        # Compiling every pattern would slow down the start, and most names have none of the words.
        if stem.isascii() and not any(start in stem.lower() for start in _STARTS[purpose]):
            continue
        generic, of_a_problem = _patterns(purpose)
        if generic.fullmatch(stem):
            return SourceName(stem.lower(), purpose, is_generic=True)
        if found := of_a_problem.fullmatch(stem):
            name = SourceName((found[1] or found[2]).lower(), purpose)
            rest = source_name(name.problem)
            # In `brute_slow` and `main_v2`, neither word is the name of a problem.
            if name.solves and rest.solves and rest.is_generic and rest.problem not in CASE_FOLDERS:
                is_brute = Purpose.BRUTE_FORCE in (purpose, rest.purpose)
                first_word = re.split("[._ -]", stem.lower())[0]  # Its cases may be `code1.in`.
                return SourceName(first_word, Purpose.BRUTE_FORCE if is_brute else purpose, True)
            return name
    return SourceName(stem.lower(), is_generic=stem.lower() in CASE_FOLDERS)


def is_tool(stem: str) -> bool:
    """Whether a source is named like `gen`, `a_checker` or `template`. A brute force is no tool."""
    return not source_name(stem).solves


def is_named_after(problem: str, folder: str) -> bool:
    """Whether a source has its folder's name, or a part of it, as `sieve.c` in `prime-sieve/`."""
    short, whole = (re.sub(r"[\W_]", "", name.lower()) for name in (problem, folder))
    return short == whole or (len(short) >= _SHORTEST_PART and short in whole)


def is_test(file: PurePath) -> bool:
    return bool(_TEST.search(file.stem))


def is_aside(path: str) -> bool:
    """Whether a path from a repository's root is that of a test, a template or a plain tool.

    A name such as `day4_validator` is not enough, since puzzles have titles like that.
    """
    file, name = PurePath(path), source_name(PurePath(path).stem)
    in_tests = any(folder.lower() in ("test", "tests", "benches") for folder in file.parts[:-1])
    is_plain_tool = name.purpose in _AIDS or (name.is_generic and not name.solves)
    return in_tests or is_test(file) or is_plain_tool or "template" in path.lower()


@cache
def _patterns(purpose: Purpose) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Give the patterns for a name that is only such a word, and for one that has a problem too."""
    first, last, alone = (words or _NOTHING for words in _WORDS[purpose])
    # `DayTemplate` and `day10viz` have two words, but `HeapSlow` and `CheckSum` may name problems.
    gap = r"[._ -]+|(?<=[0-9])|(?-i:(?<=[a-z])(?=[A-Z]))" if purpose in _AIDS else "[._ -]+"
    return (
        re.compile(rf"(?:{first}|{last}|{alone})[_-]?[0-9]*", re.IGNORECASE),
        re.compile(rf"(.+?)(?:{gap})(?:{first}|{last})[0-9]*|(?:{first})[._-]+(.+)", re.IGNORECASE),
    )

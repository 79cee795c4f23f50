"""What the names of sources and cases say about the problem that they belong to.

Letter case never matters, so every name here is in lower case.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

CASE_FOLDERS = (
    *("test", "tests", "testcases", "test_cases", "sample", "samples", "examples", "data"),
    *("in", "input", "inputs", "out", "output", "outputs"),
)


class Purpose(Enum):
    SOLUTION = auto()
    BRUTE_FORCE = auto()
    GENERATOR = auto()
    CHECKER = auto()
    INTERACTOR = auto()
    OTHER_TOOL = auto()


_PURPOSE_WORDS = {
    Purpose.SOLUTION: "main|sol|soln|solution|solve|code|program|fast|alt|old|wa|tle|copy|v[0-9]+",
    Purpose.BRUTE_FORCE: "brute|brute[-_]?force|bf|slow|naive",
    Purpose.GENERATOR: "gen|generator",
    Purpose.CHECKER: "checker|check|chk",
    Purpose.INTERACTOR: "interactor",
    Purpose.OTHER_TOOL: "validator|template|stress|debug|tester|testing_tool",
}
# A problem's own name may start with one of these, as `generate_parentheses` does.
_LAST_WORDS = {Purpose.BRUTE_FORCE: "|correct|reference|stupid", Purpose.GENERATOR: "|generate"}
_ANONYMOUS = re.compile(r"(?:[0-9._ /-]|sample|test|example|case|custom|secret|txt|(?<=[et])s)*")
_NUMBER = re.compile(r"[0-9]+(?:[._ -].*)?")
_LABEL = re.compile(r"(?:[a-z]{3})?[0-9]{2,}_?[a-z][0-9]?|[0-9]*[a-z]{1,2}[0-9]?")
_VERSION_LABEL = re.compile(r"[0-9]*[a-h][0-9]")  # As in c1 and c2, an easy and a hard version.


class SourceName(NamedTuple):
    problem: str
    purpose: Purpose = Purpose.SOLUTION
    is_generic: bool = False  # Such as `main` or `brute`, which name no problem.

    @property
    def solves(self) -> bool:
        return self.purpose in (Purpose.SOLUTION, Purpose.BRUTE_FORCE)


def source_name(stem: str) -> SourceName:
    """Read a source's name. `a`, `a_fast` and `brute-a` all belong to the problem `a`."""
    stem = stem.lower()
    for purpose, words in _PURPOSE_WORDS.items():
        last = words + _LAST_WORDS.get(purpose, "")
        if re.fullmatch(rf"(?:{last})[_-]?[0-9]*", stem):
            return SourceName(stem, purpose, is_generic=True)
        if found := re.fullmatch(rf"(.+?)[._ -]+(?:{last})[0-9]*|(?:{words})[._-]+(.+)", stem):
            name = SourceName(found[1] or found[2], purpose)
            rest = source_name(name.problem)
            # In `brute_slow` and `main_v2`, neither word is the name of a problem.
            if name.solves and rest.solves and rest.is_generic and rest.problem not in CASE_FOLDERS:
                is_brute = Purpose.BRUTE_FORCE in (purpose, rest.purpose)
                first_word = re.split("[._ -]", stem)[0]  # As in `code_slow`, beside `code1.in`.
                return SourceName(first_word, Purpose.BRUTE_FORCE if is_brute else purpose, True)
            return name
    return SourceName(stem, is_generic=stem in CASE_FOLDERS)


def owners_of(case: str, problems: Collection[str]) -> list[str]:
    """Find the problems that a case may be named after. The longest name, which wins, is first."""
    splits = ((case[:end], case[end:]) for end in range(len(case), 0, -1))
    return [name for name, rest in splits if name in problems and _may_follow(name, rest)]


def _may_follow(problem: str, rest: str) -> bool:
    if not rest or rest[0] in "._ -/":
        return True
    # `day10` is not a case of `day1`, but `c12` is one of `c1`.
    takes_number = not problem[-1].isdigit() or _VERSION_LABEL.fullmatch(problem)
    return bool(takes_number and _NUMBER.fullmatch(rest))


def is_anonymous(case: str) -> bool:
    """Whether a case's name, such as `1` or `sample-2`, says nothing of its problem."""
    return bool(_ANONYMOUS.fullmatch(case))


def series_of(case: str) -> str:
    """Give a case's name without its number: `b` for `b1`, and `hello` for `hello.02`."""
    return re.sub(r"[._ -]*[0-9]*$", "", case.partition("/")[0])


def style_of(case: str) -> str:
    """Give what the names in one series share: `a#_#` for both `a1_2` and `a10_3`."""
    return re.sub("[0-9]+", "#", case)


def is_label(name: str) -> bool:
    """Whether a name is like those that contests give to problems: `b`, `c2` or `1934d`."""
    return bool(_LABEL.fullmatch(name))


def numbered(problem: str, number: int) -> str:
    return f"{problem}-{number}" if problem[-1:].isdigit() else f"{problem}{number}"

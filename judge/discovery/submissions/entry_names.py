"""What the name that a person gave to a file or a folder says about it."""

from __future__ import annotations

import re
from collections.abc import Collection

from judge.lazy_pattern import lazy_pattern
from judge.names.folders import CASE_FOLDERS, is_build_folder
from judge.names.sources import Purpose, is_tool, source_name

_SOURCE_FOLDER = lazy_pattern(
    r"src|source|libs?|include|bin|docs?|res|resources|scripts|tools|utils?|old|backup"
)
# These patterns are for names as `_words_of` writes them.
_ANY_PROBLEM = r"main|solution|final|fixed|new"
_WORK = lazy_pattern(
    rf"({_ANY_PROBLEM}|solutions|submission|code|program|project|app|draft|report|notes?|output"
    r"|java|python|cpp"
    r"|task|problem|question|exercise|part|hw|homework|lab|assignment|milestone|version|attempt)"
    r"( \d+)*( [a-z])?"
    r"|(ex|q|p|v|w|day|week|sub|try)( \d{1,4})+"  # With more digits, it may be a student's id.
)
_NO_PERSON = lazy_pattern(r"[a-z]|one|two|three|statement|editorial|example|sample")
_CONTEST_LETTER = lazy_pattern(r"[a-m]")
_LONGEST_SITE_CODE = 3
_SITES = ("atcoder", "baekjoon", "codechef", "codeforces", "cses", "kattis", "leetcode", "usaco")
_ATTEMPT = lazy_pattern(r"(sub|submission|attempt|try|version|v) \d+")
_WRAPPER = lazy_pattern(r"class|export|submissions|students")
_SET_ASIDE = lazy_pattern(r"\b(old|backup|copy|draft|tests?|tester|testing)\b")
_LABEL = r"(\d+|[a-z])( \d+| [a-z])*"
_SECTION = lazy_pattern(
    r"([a-z]{2,4} \d{3,4} )?"  # A course's code.
    rf"(section|sec|sect|period|cohort|class|recitation|tutorial) {_LABEL}"
    r"|(late|(late |on time |student )?submissions|students)"
)
_GROUP = lazy_pattern(
    rf"(group|grp|team|room) {_LABEL}|(mon|tues|wednes|thurs|fri|satur|sun)day\b.*"
)


def is_called(name: str, problem: str) -> bool:
    return bool(name and problem) and _letters_of(name) == _letters_of(problem)


def mentions(name: str, problem: str) -> bool:
    """Whether a name such as boj2231_ann has the problem's name, and is not that of a tool."""
    others = _words_of(name).replace(_words_of(problem), "").split()
    return _has_words(name, problem) and not any(map(_names_aid, others))


def numbers_another_problem(name: str, problem: str) -> bool:
    """Whether a name is like task2 where the problem is task1, or like boj1198 where it is 2231.

    Contests also count with letters, as in b and 1850B.
    """
    words = _words_of(problem)
    if _CONTEST_LETTER.fullmatch(words):
        return bool(_CONTEST_LETTER.fullmatch(name.lower())) and not is_called(name, problem)
    pattern = re.sub(r"(?<=\d )[a-z]$", "[a-z]", words)
    pattern, numbers = re.subn(r"\d+", r"\\d{3,5}" if problem.isdigit() else r"\\d+", pattern)
    is_alike = numbers and re.search(rf"\b{pattern}\b", _words_of(name))
    return bool(is_alike) and not _has_words(name, problem)


def is_folder_of_another_problem(name: str, problem: str) -> bool:
    """Whether it is like 1198 or boj_1198. Many folders have a user's name, such as annlee1999."""
    lead = re.split(r"\d", _words_of(name))[0].strip()
    is_title = not problem.isdigit() or len(lead) <= _LONGEST_SITE_CODE or names_work(lead)
    return is_title and numbers_another_problem(name, problem)


def may_be_version(name: str, problem: str) -> bool:
    """Whether a program with this name, such as sum_final or main, may also be for the problem."""
    words, wanted = _words_of(name), _letters_of(problem)
    if re.search(rf"\b({_ANY_PROBLEM})\b", words):
        return True
    # A short name such as p is part of many words, and task1 is part of task10.
    if len(wanted) < 3 or wanted[-1].isdigit():
        return _has_words(name, problem)
    return wanted in _letters_of(name)


def is_folder_of_a_program(name: str) -> bool:
    name = name.lower()
    return bool(_SOURCE_FOLDER.fullmatch(name)) or name in CASE_FOLDERS or is_build_folder(name)


def names_work(name: str) -> bool:
    """Whether it is a name such as src, report or task2."""
    return bool(name) and (is_folder_of_a_program(name) or bool(_WORK.fullmatch(_words_of(name))))


def names_problem_set(name: str) -> bool:
    """Whether it is a name such as Codeforces or graph_problems."""
    return _letters_of(name) in _SITES or "problems" in _words_of(name).split()


def names_wrapper(name: str) -> bool:
    """Whether it is a name such as hw1 or export, for a folder of all that was handed in."""
    return any(pattern.fullmatch(_words_of(name)) for pattern in (_WORK, _WRAPPER))


def may_name_author(name: str, problems: Collection[str] = ()) -> bool:
    """Whether a name is not that of a piece of work, a tool or one of the problems."""
    return not (
        names_work(name)
        or names_wrapper(name)
        or _NO_PERSON.fullmatch(name.lower())
        or source_name(name).is_generic
        or is_tool(name)
        or any(is_called(name, p) or numbers_another_problem(name, p) for p in problems)
    )


def names_tool(name: str) -> bool:
    return any(map(is_tool, _words_of(name).split()))


def _names_aid(word: str) -> bool:
    """Whether a word such as gen or brute marks what is kept beside a solution."""
    return source_name(word).purpose is not Purpose.SOLUTION and not names_other_than_work(word)


def names_other_than_work(name: str) -> bool:
    """Whether it is a name such as old or sum_tester, for what an author does not hand in."""
    return bool(_SET_ASIDE.search(_words_of(name)))


def names_attempt(name: str) -> bool:
    return bool(_ATTEMPT.fullmatch(_words_of(name)))


def names_section(name: str) -> bool:
    return bool(_SECTION.fullmatch(_words_of(name)))


def names_group(name: str) -> bool:
    """Whether it names several people, who may have worked together or each alone."""
    return bool(_GROUP.fullmatch(_words_of(name)))


def _has_words(name: str, words: str) -> bool:
    return bool(words) and f" {_words_of(words)} " in f" {_words_of(name)} "


def _letters_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _words_of(name: str) -> str:
    """Write CS101_SectionA as cs 101 section a."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"([a-z])([A-Z])", r"\1 \2", name))).lower()

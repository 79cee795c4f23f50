"""Choosing which of an author's programs is for a problem."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from judge.content import RawFile
from judge.discovery.submissions.names import (
    is_called,
    may_be_version,
    mentions,
    names_other_than_work,
    names_tool,
)
from judge.discovery.submissions.sources import Code, Name, NothingToJudge, programs_among, some_of
from judge.programs.entry_points import source_text

_QUOTED_FILE = re.compile(r"""["'/](\w[\w-]{0,100}\.\w{1,5})["']""")


class Choice(NamedTuple):
    main: Name
    top: Name  # Its folder with the problem's name, or else all of the entry.
    others: list[Name]  # The entry's other programs.
    remark: str
    is_sure: bool


def choose(sources: Mapping[Name, Code], problem: str, problems: Collection[str]) -> Choice:
    """Choose the source that starts the program. Among several problems, names must tell."""
    is_one_of_several = len(problems) > 1
    programs = programs_among(sources)
    named = _named(sources, programs, problem, problems)
    if is_one_of_several and not named:
        raise NothingToJudge(f"nothing in it is named {problem}; it has {some_of(sources)}")
    other_problems = [other for other in problems if other != problem]
    free = [n for n in programs if not any(says_problem(n, other) for other in other_problems)]
    # One with the problem's name may be only a module, which another source loads.
    starts = [name for name in programs_among(named) if is_one_of_several or name in programs]
    if starts or (named and not free):
        main = _only_start(named, starts, problem)
    else:
        main = _only_start(sources, free, problem)
    others = [name for name in programs if name != main]
    is_plain = bool(starts) and not _is_set_aside(main, problem)
    rivals = [n for n in free if n != main and (not is_plain or _is_rival(n, main, problem))]
    if rivals:  # One that it starts, as a worker, is a part of it.
        quoted = set(_QUOTED_FILE.findall(source_text(sources[main].path)))
        rivals = [name for name in rivals if name.name not in quoted]
    remark = f"{main} is judged" if len(sources) > 1 or len(main.parts) > 1 else ""
    if passed_over := rivals if is_one_of_several else [*dict.fromkeys(rivals + others)]:
        remark += f", and not {some_of(passed_over, Counter(name.name for name in programs))}"
    return Choice(main, _folder_named(main, problem) or Name(), others, remark, not rivals)


def _named(
    sources: Mapping[Name, Code], programs: list[Name], problem: str, problems: Collection[str]
) -> dict[Name, Code]:
    """Find the sources with the problem's name, or else the programs that have it in theirs."""
    names = [name for name in sources if _folder_named(name, problem) is not None]
    if not names:
        likely = _mentioning(programs, problem, problems)
        mains = [name for name in programs if is_called(name.stem, "main") and len(problems) == 1]
        mains = [name for name in mains if name not in likely]
        names = [] if any(_is_near(main, name) for main in mains for name in likely) else likely
    return {name: sources[name] for name in names}


def says_problem(name: Name, problem: str) -> bool:
    return _folder_named(name, problem) is not None or _is_mentioned(name, problem)


def _is_mentioned(name: Name, problem: str) -> bool:
    return any(mentions(part, problem) for part in (*name.parent.parts, name.stem))


def _mentioning(programs: Collection[Name], problem: str, problems: Collection[str]) -> list[Name]:
    """Find the programs with the problem's name in theirs. sum2_ann is for sum2, if that exists."""
    longer = [other for other in problems if other != problem and mentions(other, problem)]
    own = [name for name in programs if _is_mentioned(name, problem)]
    return [name for name in own if not any(_is_mentioned(name, other) for other in longer)]


def _folder_named(name: Name, problem: str) -> Name | None:
    """Find the folder on a path that has the problem's name. It is the top if only the file has."""
    folder = next((up for up in name.parents if is_called(up.name, problem)), None)
    return folder or (Name() if is_called(name.stem, problem) else None)


def _is_set_aside(name: Name, problem: str) -> bool:
    """Whether its path, such as old/sum.py, suggests that the real work is another file."""
    parts = (*name.parent.parts, name.stem)
    return any(map(names_other_than_work, parts)) and not names_other_than_work(problem)


def _is_rival(name: Name, chosen: Name, problem: str) -> bool:
    """Whether its author may have meant this program, though another has the problem's name."""
    if says_problem(name, problem) or may_be_version(name.parent.name, problem):
        return True
    if is_called(name.stem, "main"):
        return _is_near(name, chosen)
    return may_be_version(name.stem, problem) and not names_tool(name.stem)


def _is_near(one: Name, other: Name) -> bool:
    """Whether it is beside the other, or above it. Elsewhere, main.py is for another task."""
    return one.parent in other.parents


def _only_start(sources: Mapping[Name, Code], starts: list[Name], problem: str) -> Name:
    """Choose the source that starts the program. It never guesses between two that differ."""
    if not starts and len({one.language.family for one in sources.values()}) == 1:
        starts = list(sources)  # A missing `main` is for its compiler to report.
    for wanted in (problem, "main"):
        starts = [name for name in starts if is_called(name.stem, wanted)] or starts
    if len({RawFile(sources[name].path).digest() for name in starts}) == 1:
        return min(starts, key=lambda name: len(name.parts))
    is_named = all(is_called(n.stem, "main") or is_called(n.stem, problem) for n in starts)
    advice = "Keep only one" if starts and is_named else f"Name that one main or {problem}"
    choices = some_of(starts or list(sources))
    raise NothingToJudge(
        f"the judge cannot tell which file starts the program: {choices}. {advice}"
    )

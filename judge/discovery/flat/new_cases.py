"""Naming the files of a case that is added to a flat folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path

from judge.discovery.flat.folder import FlatFolder
from judge.errors import JudgeError
from judge.formats.loaded import SAVED_CASES
from judge.formats.native.pairs import Pair
from judge.names.cases import CaseFiles, find_cases, is_anonymous, numbered, owners_of

_MOST_TRIES = 100
_LAST_NUMBER = re.compile(r"[0-9]+(?=[^0-9]*$)")


def next_pair(folder: FlatFolder, title: str, pairs: Sequence[Pair]) -> tuple[Path, Path]:
    """Name the files of one more case, so that this problem gets it and no other does.

    The style is that of the last pair that has a number, if such a name belongs to the problem.
    """
    problem, taken = title.lower(), {pair.name for pair in pairs}

    def free_after(pair: Pair) -> Iterator[Pair]:
        for step in count():
            raised = _raised(pair, step)
            if raised.name not in taken and not any(
                map(os.path.lexists, (raised.input, *raised.answers))
            ):
                yield raised

    def plain(name: str) -> Pair:
        given = folder.path / f"{name}.in"
        (case,) = find_cases({given.name: given})  # `answer1.in` is the case `1`.
        return Pair(case.name, given, (given.with_suffix(".out"),))

    styles = [pair for pair in pairs if pair.answers and _has_own_number(pair, problem)][-1:]
    usual = [next(free_after(pair)) for pair in (*styles, plain(numbered(title, 1)))]
    for new in chain(usual, islice(free_after(plain(f"{title}-1")), _MOST_TRIES)):
        if _is_own(folder, problem, new):
            return new.input, new.answers[0]
    cause = f"nothing was added, because no name of a file would belong only to {title}"
    raise JudgeError(cause, hint=f"Give --name, which saves the case in {SAVED_CASES}.")


def _is_own(folder: FlatFolder, problem: str, pair: Pair) -> bool:
    case = CaseFiles(pair.name, (pair.input,), pair.answers)
    if owners := owners_of(case.label, folder.claimants):
        return owners[0] == problem
    if folder.has_only(problem) and (is_anonymous(case.label) or case.is_in_case_folder):
        return True
    # No case can be named after a source such as `test.py`, so it gets one with no owner.
    return problem not in folder.claimants and (
        case.label.startswith(problem) or is_anonymous(case.label)
    )


def _has_own_number(pair: Pair, problem: str) -> bool:
    names = (path.name.lower().removeprefix(problem) for path in (pair.input, *pair.answers))
    return all(map(_LAST_NUMBER.search, names))


def _raised(pair: Pair, step: int) -> Pair:
    """Raise the last number in a pair's names."""

    def raised(name: str) -> str:
        return _LAST_NUMBER.sub(lambda old: str(int(old[0]) + step).zfill(len(old[0])), name)

    given, answer = (path.with_name(raised(path.name)) for path in (pair.input, pair.answers[0]))
    return Pair(raised(pair.name), given, (answer,))

"""Cases kept as NAME.in beside NAME.out or NAME.ans."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from judge.checkers.streams import identical
from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.loaders.listing import Found, natural_key

_ANSWERS = ("out", "ans")


class Pair(NamedTuple):
    name: str
    input: Path
    answers: tuple[Path, ...]  # All alike.


class Stray(NamedTuple):
    path: Path
    reason: str
    suspect: bool  # It was probably meant as part of a case.


def pair_up(files: Iterable[Found]) -> tuple[list[Pair], list[Stray]]:
    by_stem: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for name, path in files:
        stem, _, ending = name.removesuffix(".txt").rpartition(".")
        if not stem or ending.lower() in by_stem[stem]:
            stem, ending = name, ""
        by_stem[stem][ending.lower()] = path
    pairs, strays = [], []
    for stem in sorted(by_stem, key=natural_key):
        others = by_stem[stem]
        answers = tuple(others.pop(ending) for ending in _ANSWERS if ending in others)
        reason, suspect = "it is not YAML, nor part of a .in and .out pair", False
        if "in" in others:
            pairs.append(_checked(Pair(stem, others.pop("in"), answers)))
            if not answers:
                reason, suspect = (
                    f"to be the answer of {stem}.in, it must end in .out or .ans",
                    True,
                )
        else:
            strays += [Stray(path, "it has no .in file", True) for path in answers]
        strays += [Stray(path, reason, suspect) for path in others.values()]
    return pairs, strays


def _checked(pair: Pair) -> Pair:
    if len(pair.answers) > 1 and not identical(*map(TextFile, pair.answers)):
        cause = f"it differs from {pair.answers[1].name}, so the expected output is not clear"
        raise JudgeError(cause, Place(pair.answers[0]), "Remove one of the two.")
    return pair

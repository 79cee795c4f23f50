"""Guessing from its name whether a file is an input, an example or an output."""

from __future__ import annotations

import os
import re

from judge.lazy_pattern import lazy_pattern

_LIKE_AN_INPUT = lazy_pattern(r"input|(^|/)(day|puzzle|in\b|d?\d+\b)|\.inp?$", re.IGNORECASE)
_PLAIN_INPUT = lazy_pattern(r"(inputs?|(^|/)in)[\W\d_]*(/|(\.\w+)?$)", re.IGNORECASE)
_LIKE_DATA = lazy_pattern(r"(^|/)data\b", re.IGNORECASE)
_LIKE_AN_EXAMPLE = lazy_pattern(r"test|example|sample|demo|small", re.IGNORECASE)
# Beside a day's real input, these weaker words are enough too.
EXAMPLE_OF_A_DAY = lazy_pattern(
    rf"{_LIKE_AN_EXAMPLE.pattern}|simple|short|debug|(?<![a-z])(?:ex|eg|tst)(?![a-z])",
    re.IGNORECASE,
)
_LIKE_AN_OUTPUT = lazy_pattern(r"[\w.-]+\.(out|ans)|out(put)?\d*\.txt", re.IGNORECASE)
_LIKE_AN_ANSWER = lazy_pattern(
    r"answer|expected|solution|result|output|(?<![a-z])(?:ans|out|sol)(?![a-z])", re.IGNORECASE
)
_LIKE_A_LOG = lazy_pattern(r"debug|dbg|^log|err|^a\.out$", re.IGNORECASE)


def is_like_an_input(path: str) -> bool:
    return bool(_LIKE_AN_INPUT.search(path) or _LIKE_DATA.search(path))


def is_plain_input(path: str) -> bool:
    """Whether a name such as day1_input.txt can mean nothing else, as input_prompt.txt can."""
    return bool(_PLAIN_INPUT.search(path))


def is_about_input(path: str) -> bool:
    name = os.path.basename(path).lower()
    return "input" in name and not is_plain_input(path) and not re.search(r"\d|real|full", name)


def is_like_an_output(name: str) -> bool:
    return bool(_LIKE_AN_OUTPUT.fullmatch(name) and not _LIKE_A_LOG.search(name))


def is_like_an_answer(path: str) -> bool:
    return bool(_LIKE_AN_ANSWER.search(path))


def is_like_fixed_data(path: str) -> bool:
    """Whether it is the same for every case, as an example or a table is."""
    return is_like_an_example(path) or not _LIKE_AN_INPUT.search(path)


def likeliest_inputs(named: list[str], opened: list[str], uses_stdin: bool) -> list[str]:
    """Choose the files that are probably a script's input.

    A name such as `input.txt` wins over `data.txt`, and both win over `example.txt`.
    """
    plain = [path for path in named if _LIKE_AN_INPUT.search(path)]
    data = [path for path in named if _LIKE_DATA.search(path) and not uses_stdin]
    relative = list(dict.fromkeys(path for path in opened if not os.path.isabs(path)))
    for paths in (plain, data, relative):
        real = [path for path in paths if not is_like_an_example(path)]
        if real and (paths is not relative or len(real) == 1):
            return real
    return plain or data or (relative if len(relative) == 1 else [])


def is_like_an_example(path: str) -> bool:
    return bool(_LIKE_AN_EXAMPLE.search(os.path.basename(path)))

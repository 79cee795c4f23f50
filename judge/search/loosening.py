"""Descriptions without the rules and the bounds that the samples may keep by chance."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from judge.input_spec.from_statement.cues import hinted_promises
from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.infer.guess import Guess
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import NAME, Passage

_ORDER = re.compile(r"sorted\(.*|(\w+)\[i\] >= \1\[i\+1\]")


def in_any_order(guess: Guess) -> Guess:
    """Drop the order of lists. However long a sorted sample is, its author may just like it so."""
    return replace(guess, rules=tuple(own for own in guess.rules if not _ORDER.fullmatch(own.text)))


def chance_rules(stated: StatedInput) -> list[str]:
    """List the tidy rules that only the samples suggest, and that no unread sentence hints at."""
    hinted = hinted_promises(" ".join(own.words for own in stated.unread))
    return [rule.text for rule in stated.assumed if rule.promise and rule.promise not in hinted]


def loosened(stated: StatedInput) -> Description:
    """Give the description without its chance rules. It may raise JudgeError."""
    dropped = chance_rules(stated)
    return _described(stated, (rule.text for rule in stated.rules if rule.text not in dropped))


def widened(stated: StatedInput) -> Description:
    """Give the description with its guessed bounds as high as is usual. It may raise JudgeError."""
    return _described(stated, (rule.wider or rule.text for rule in stated.rules))


def open_ended(stated: StatedInput) -> set[str]:
    """Name the variables whose upper bound is only a guess."""
    return {name for rule in stated.rules for name in re.findall(NAME, rule.wider)}


def _described(stated: StatedInput, rules: Iterable[str]) -> Description:
    constraints = "".join(f"{rule}\n" for rule in rules)
    return parse_description(Passage(stated.description.input_format), Passage(constraints))

"""Descriptions without the rules and the bounds that the samples may keep by chance."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from judge.input_spec.from_statement.constraints.gaps import hinted_kinds
from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.infer.guess import Guess
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import NAME, Passage

# People write tidy samples. Each mark of such a rule has the kind of words that would state it.
_TIDINESS = {
    "sorted(": "sorted",
    "distinct(": "distinct",
    "simple(": "distinct",
    " != ": "distinct",
    "connected(": "connected",
    "][": "cell",
}
_COMPARISON = re.compile(r"([A-Za-z_]\w*) <=? ([A-Za-z_]\w*)")
_WORDS_OF_COMPARISON = re.compile(
    r"[<>≤≥]|\\[lg]e|less|greater|smaller|larger|before|after|exceed|interval|range|segment"
)
_ORDER = re.compile(r"sorted\(.*|(\w+)\[i\] >= \1\[i\+1\]")


def in_any_order(guess: Guess) -> Guess:
    """Drop the order of lists. However long a sorted sample is, its author may just like it so."""
    return replace(guess, rules=tuple(own for own in guess.rules if not _ORDER.fullmatch(own.text)))


def chance_rules(stated: StatedInput) -> list[str]:
    """List the tidy rules that only the samples suggest, and that no unread sentence hints at."""
    unread = " ".join(own.words for own in stated.unread)
    hinted = hinted_kinds(unread)
    marks = [mark for mark, kind in _TIDINESS.items() if kind not in hinted]
    may_compare = bool(_WORDS_OF_COMPARISON.search(unread))
    return [
        text
        for text in (rule.text for rule in stated.assumed)
        if any(mark in text for mark in marks) or (not may_compare and _orders_a_pair(text, stated))
    ]


def _orders_a_pair(rule: str, stated: StatedInput) -> bool:
    """Whether it is like `a <= b`, for two values with the same bound."""
    pair, variables = _COMPARISON.fullmatch(rule), stated.description.variables
    if not pair or not variables.keys() >= {*pair.groups()}:
        return False
    left, right = ({bound.limit for bound in variables[name].upper} for name in pair.groups())
    return bool(left & right)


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

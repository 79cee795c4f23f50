"""Descriptions without the rules that the samples may keep by chance."""

from __future__ import annotations

import re
from dataclasses import replace

from judge.input_spec.from_statement.constraints.gaps import hinted_kinds
from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.infer.guess import Guess
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import Passage

# People write tidy samples. Each mark of such a rule has the kind of words that would state it.
_TIDINESS = {
    "sorted(": "sorted",
    "distinct(": "distinct",
    "simple(": "distinct",
    " != ": "distinct",
    "connected(": "connected",
}
_ORDER = re.compile(r"sorted\(.*|(\w+)\[i\] >= \1\[i\+1\]")


def in_any_order(guess: Guess) -> Guess:
    """Drop the order of lists. However long a sorted sample is, its author may just like it so."""
    return replace(guess, rules=tuple(own for own in guess.rules if not _ORDER.fullmatch(own.text)))


def chance_rules(stated: StatedInput) -> list[str]:
    """List the tidy rules that only the samples suggest, and that no unread sentence hints at."""
    hinted = hinted_kinds(" ".join(unread.words for unread in stated.unread))
    marks = [mark for mark, kind in _TIDINESS.items() if kind not in hinted]
    unstated = (rule.text for rule in stated.rules if not rule.words)
    return [text for text in unstated if any(mark in text for mark in marks)]


def loosened(stated: StatedInput) -> Description:
    """Give the description without its chance rules. It may raise JudgeError."""
    dropped = chance_rules(stated)
    kept = "".join(f"{rule.text}\n" for rule in stated.rules if rule.text not in dropped)
    return parse_description(Passage(stated.description.input_format), Passage(kept))

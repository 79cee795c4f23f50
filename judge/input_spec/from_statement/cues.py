"""The kinds of promise that statements make about their inputs, and the words that hint at each."""

from __future__ import annotations

import re
from enum import Enum


class Promise(Enum):
    """Each value has stems in several languages. The samples decide whether a rule is kept."""

    DISTINCT = (
        "distin|differ|diffé|uniq|unik|olika|verschied|paarweise|no two|same|twice|once"
        "|stri[ck]t|различ|異な|不同"
    )
    SORTED = (
        "sort|order|ordre|ordning|increas|ascend|croiss|stigande|växande|chronolog|возраст|昇順"
    )
    PERMUTATION = "permut|перестанов|順列|排列"
    TREE = r"\btree|träd|\barbre|\bbaum|árbol|albero|дерев|木|树"
    CONNECTED = (
        "connect|connex|conex|reach|sammanhäng|zusammenhäng|travel|связ|連結|连通"
        r"|\bpath|\broute|(?:get|go|walk) (?:from|to)|chemin|relier|attein|\bnå\b|\bnås\b|ta [sd]ig"
    )
    COVERING = r"\b(?:each|every|varje|chaque)\b[^.]* (?:at least on|minst e|au moins un)"
    FIXED_CELL = (
        r"guarant|garant|start|begin|goal|exit|corner|\(1, ?1\)|reach|\bpath|\broute|possible"
    )
    ORDERED_PAIR = (
        r"[<>≤≥]|\\[lg]e|less|greater|smaller|larger|before|after|exceed|interval|range|segment"
    )


# Their words are too common to show that a sentence is a rule.
VAGUE = frozenset({Promise.FIXED_CELL, Promise.ORDERED_PAIR})


def hinted_promises(text: str) -> set[Promise]:
    return {promise for promise in Promise if re.search(promise.value, text.lower())}

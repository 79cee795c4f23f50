"""Adding constraints to a description that has been parsed."""

from __future__ import annotations

import re

from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import NAME, Passage

_KIND_OF_VALUE = re.compile(rf"({NAME}) +(?:matches|in|has)\b")


def extended(description: Description, *rules: str) -> Description:
    """Give a description with these rules after its own. It raises JudgeError if one is bad.

    A variable has only one pattern or set of values, so a new one replaces the old one.
    """
    renewed = set(map(_variable_defined, rules)) - {None}
    lines = description.constraints.splitlines()
    kept = [line for line in lines if _variable_defined(line) not in renewed]
    constraints = "".join(f"{line}\n" for line in (*kept, *rules))
    return parse_description(Passage(description.input_format), Passage(constraints))


def _variable_defined(rule: str) -> str | None:
    found = _KIND_OF_VALUE.match(rule.strip())
    return found[1] if found else None

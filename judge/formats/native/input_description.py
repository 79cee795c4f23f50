"""Reading the settings `input_format` and `constraints`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import JudgeError, Place
from judge.formats.native.case_set import read_case_set
from judge.yaml_io.fields import scalar
from judge.yaml_io.nodes import Node

if TYPE_CHECKING:
    from judge.input_spec.language.description import Description

KEYS = ("input_format", "constraints")
# A line with a typeset sign, and a number that may be 10^k or 2^k. Other settings load less.
_MAY_HAVE_LOST_POWERS = re.compile(
    r"^(?=.*(?:[^\0-\x7f]|\\[ct])).*(?<![0-9])(?:10[1-9\u2212-]|2[1-6][0-9](?![0-9]))", re.MULTILINE
)


def description_from(
    settings: Mapping[str, Node], warn: Callable[[str], None]
) -> Description | None:
    if not (nodes := [settings[key] for key in KEYS if key in settings]):
        return None
    if len(nodes) == 1:
        other = next(key for key in KEYS if key not in settings)
        hint = "`judge describe` suggests both, if you first remove this setting."
        raise nodes[0].error(f"{nodes[0].title} needs '{other}' too", hint)
    from judge.input_spec.language.constraint_parser import parse_description
    from judge.input_spec.language.notation import Passage

    passages = []
    for node in map(scalar, nodes):
        is_block = node.style == "|"
        if node.style == ">" or (not node.style and node.end.line > node.start.line):
            raise node.error(f"YAML joins the lines of {node.title}", f"Write `{node.key}: |`.")
        passages.append(
            Passage(node.text, Place(node.document.path, node.start.line + 1 + is_block))
        )
    input_format, constraints = passages
    if _MAY_HAVE_LOST_POWERS.search(constraints.text):
        from judge.input_spec.from_statement.pasted.powers import with_powers

        constraints = with_powers(constraints, warn)
    with suppress(JudgeError):
        return parse_description(input_format, constraints)
    from judge.input_spec.from_statement.pasted.settings import pasted_description

    return pasted_description(input_format, constraints)


def read_description(path: Path, warn: Callable[[str], None]) -> Description:
    """Read the description in a case file."""
    if (description := description_from(read_case_set([path]).setting_nodes, warn)) is None:
        raise JudgeError("it has no `input_format` and `constraints`", Place(path))
    return description

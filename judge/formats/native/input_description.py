"""Reading the settings `input_format` and `constraints`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import JudgeError, Place
from judge.formats.native.case_set import read_case_set
from judge.yaml_io.fields import scalar
from judge.yaml_io.nodes import Node

if TYPE_CHECKING:
    from judge.input_spec.language.description import Description

KEYS = ("input_format", "constraints")


def description_from(settings: Mapping[str, Node]) -> Description | None:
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
    return parse_description(*passages)


def read_description(path: Path) -> Description:
    """Read the description in a case file."""
    if (description := description_from(read_case_set([path]).setting_nodes)) is None:
        raise JudgeError("it has no `input_format` and `constraints`", Place(path))
    return description

"""The format of `judge.yaml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from judge.errors import suggest
from judge.formats.judge_yaml.patterns import FIELD, Fields, Pattern, filled
from judge.formats.native.case_format import SETTINGS, SOLUTION_SETTINGS
from judge.model.gaps import Gap
from judge.model.problem import matches
from judge.yaml_io import fields, nodes
from judge.yaml_io.fields import TEXT, Record, Shape
from judge.yaml_io.nodes import Node
from judge.yaml_io.tree import read_tree

_PATTERNS = fields.one_or_more(fields.parsed(Pattern.parse))
_UNREAD = Shape(lambda node: node)  # A setting is read for each problem, with its fields put in.
_SETTING_KEYS = dict.fromkeys([*SETTINGS, *SOLUTION_SETTINGS], _UNREAD)
_WITH_OWN_BRACES = ("input_format", "constraints", "extra_constraints")
_ENTRY = fields.record(
    {"name": TEXT, "only": fields.one_or_more(TEXT)}
    | dict.fromkeys(("solution", "input", "examples", "expected", "files"), _PATTERNS)
    | _SETTING_KEYS,
    mistakes={"inputs": "input", "answers": "expected", "output": "expected"},
)
_FILE = fields.record(
    {"problems": fields.list_of(_ENTRY), "ignore": fields.one_or_more(TEXT)} | _SETTING_KEYS
)


@dataclass(frozen=True, eq=False)
class Entry:
    node: Node
    name: str  # With fields.
    only: tuple[str, ...]  # Globs of the problems that it is for. With none, it is for all.
    solutions: tuple[Pattern, ...]
    inputs: tuple[Pattern, ...]
    examples: tuple[Pattern, ...]
    expected: tuple[Pattern, ...]
    files: tuple[Pattern, ...]
    settings: Mapping[str, Node]

    def is_for(self, problem: str) -> bool:
        return not self.only or any(matches(problem, glob) for glob in self.only)

    def settings_for(self, known: Fields, shapes: Mapping[str, Shape]) -> Record:
        """Read those of its settings that `shapes` has."""
        known = {name: value for name, value in known.items() if name != "part"}
        record = Record()
        record.node = self.node
        record.nodes = {k: _filled(node, known) for k, node in self.settings.items() if k in shapes}
        record.update({key: shapes[key].read(node) for key, node in record.nodes.items()})
        return record


@dataclass(frozen=True)
class Definition:
    entries: tuple[Entry, ...] = ()
    ignore: tuple[str, ...] = ()  # Globs of problems' names, or of solutions' paths.
    warnings: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()


def read_definition(path: Path) -> Definition:
    return definition_of(read_tree(path, _FILE.read))


def definition_of(root: Node | None) -> Definition:
    if root is None:
        return Definition()
    record = _FILE.read(root)
    shared = {key: node for key, node in record.items() if key in _SETTING_KEYS}
    entries = tuple(_entry(problem, shared) for problem in record.get("problems", ()))
    warnings, gaps = tuple(root.document.warnings), tuple(root.document.gaps)
    return Definition(entries, record.get("ignore", ()), warnings, gaps)


def _entry(record: Record, shared: Mapping[str, Node]) -> Entry:
    if not (solutions := record.get("solution")):
        raise record.node.error("this entry has no `solution`", 'Add one like "day{day}.py".')
    common = [
        name
        for name in solutions[0].fields
        if all(name in solution.fields for solution in solutions)
    ]
    name = record.get("name") or "-".join(f"{{{field}}}" for field in common if field != "part")
    if not name or "/" in name or "\n" in name:
        raise record.node.error("this entry needs a `name`, of one line and with no slash")
    for found in FIELD.finditer(name):
        if found[1] not in common:
            cause = f"the name has the field {found[0]}, which is not in every `solution`"
            raise record.nodes["name"].error(cause, suggest(found[1], common))
    settings = {**shared, **{key: node for key, node in record.items() if key in _SETTING_KEYS}}
    patterns = (record.get(key, ()) for key in ("input", "examples", "expected", "files"))
    inputs, examples, expected, files = patterns
    only = record.get("only", ())
    return Entry(record.node, name, only, solutions, inputs, examples, expected, files, settings)


def _filled(node: Node, known: Fields) -> Node:
    if isinstance(node, nodes.Sequence):
        return replace(node, items=[_filled(item, known) for item in node.items])
    if isinstance(node, nodes.Mapping):
        entries = {filled(key, known): _filled(inner, known) for key, inner in node.entries.items()}
        return replace(node, entries=entries)
    assert isinstance(node, nodes.Scalar)
    text = node.text if node.key in _WITH_OWN_BRACES else filled(node.text, known)
    return node if text == node.text else replace(node, text=text)

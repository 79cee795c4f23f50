"""Telling from BAPCtools's `generators.yaml` that some cases have not been generated."""

from __future__ import annotations

from judge.errors import JudgeError
from judge.formats.icpc.folder import Package
from judge.model.gaps import Gap, GapKind
from judge.yaml_io.nodes import Mapping, Node, Scalar, Sequence

_MAKES_AN_INPUT = ("generate", "copy", "in", "input")


def note_ungenerated_cases(package: Package, secret_cases: int) -> None:
    """Only numbers are compared, since the names of the files depend on the tool's version."""
    file = package.root / "generators/generators.yaml"
    try:
        tree = package.tree(file)
    except JudgeError:
        package.warn(file, "the judge cannot read it, so the cases are not counted against it")
        return
    listed = sum(_fewest_cases(node) for name, node in _members(tree) if name == "secret")
    if listed > secret_cases:
        text = (
            f"generators/generators.yaml lists at least {listed:,} secret cases,"
            f" but data/secret has {secret_cases:,}"
        )
        package.gaps.append(Gap(GapKind.MISSING_INPUT, text, "Run the package's generators."))


def _members(group: Node | None) -> list[tuple[str, Node]]:
    """Give a group's cases and groups. Its `data` is one mapping, or a list of them."""
    data = group.entries.get("data") if isinstance(group, Mapping) else None
    items = data.items if isinstance(data, Sequence) else [data]
    return [pair for item in items if isinstance(item, Mapping) for pair in item.entries.items()]


def _fewest_cases(node: Node) -> int:
    """Count the cases that an entry surely stands for."""
    if not isinstance(node, Mapping):
        return int(isinstance(node, Scalar) and not node.is_missing)
    if node.entries.keys().isdisjoint(_MAKES_AN_INPUT):
        return sum(_fewest_cases(member) for _, member in _members(node))
    count = node.entries.get("count")
    if isinstance(count, Sequence):
        return len(count.items)
    return int(count.text) if isinstance(count, Scalar) and count.text.isdecimal() else 1

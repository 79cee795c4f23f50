"""What a package promises and no run will check: unread folders, and cases not yet generated."""

from __future__ import annotations

import difflib
import re

from judge.building.table import Languages
from judge.errors import JudgeError, suggest
from judge.formats.icpc.folder import Package
from judge.formats.loaded import IntendedAs
from judge.model.gaps import Gap, GapKind
from judge.programs.extensions import LANGUAGE_CODES
from judge.yaml_io.nodes import Mapping, Node, Scalar, Sequence

_READ = (
    *("data", "submissions", "include", "answer_validators"),
    *("input_validators", "input_format_validators", "output_validator", "output_validators"),
)
# `graders` counts only where a group asks for it, which is noted there.
_WITHOUT_EFFECT = re.compile(r"graders|.*visuali[sz]er.*|.*generator.*|.*disabled")
_MAKES_AN_INPUT = ("generate", "copy", "in", "input")
_TOOL = re.compile("validat|checker|interactor|grader")


def note_unread_folders(package: Package, languages: Languages) -> None:
    for path in filter(lambda path: path.is_dir(), sorted(package.root.iterdir())):
        name = path.name.lower()
        if path.name in _READ or name[0] == "." or _WITHOUT_EFFECT.fullmatch(name):
            continue
        if name.startswith("static_validator"):
            package.unsupported(path, "static validators are not supported")
        elif _TOOL.search(name) or difflib.get_close_matches(name, _READ, cutoff=0.8):
            step = f"Rename it, or move it away. {suggest(name, _READ)}"
            package.miss(path, "the format has no such folder", IntendedAs.VALIDATOR, step)
    codes = {*LANGUAGE_CODES.values(), *languages.by_name, "python2", "python3"} - {"python"}
    codes |= set() if package.legacy else {"default"}
    for path in package.entries(package.root / "include"):
        if path.name not in codes and (path.is_dir() or languages.of_file(path)):
            step = "Put included files in a folder such as include/cpp/ or include/python3/."
            package.miss(path, "it is not the folder of a language", IntendedAs.VALIDATOR, step)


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

r"""The constants of a package's `problem.yaml`, which a statement names as `{{most}}`."""

from __future__ import annotations

import re
from pathlib import Path

from judge.statement.limits import MOST_FILE_BYTES, check_length

_CONSTANT = re.compile(r"\{\{(\w++)(?:\.value)?\}\}|\\constant\{(\w++)(?:\.value)?\}")


def with_constants(text: str, path: Path | None) -> str:
    if path is None or not _CONSTANT.search(text):
        return text
    constants = _constants(path.absolute().parent.parent / "problem.yaml")
    longest = max(map(len, constants.values()), default=0)
    check_length(longest * len(_CONSTANT.findall(text)), MOST_FILE_BYTES)
    return _CONSTANT.sub(lambda found: constants.get(found[1] or found[2], found[0]), text)


def _constants(settings: Path) -> dict[str, str]:
    from judge.yaml_io.fields import entries_of
    from judge.yaml_io.nodes import Mapping, Scalar
    from judge.yaml_io.tree import read_tree

    root = read_tree(settings) if settings.is_file() else None
    table = entries_of(root).get("constants") if isinstance(root, Mapping) else None
    if not isinstance(table, Mapping):
        return {}
    values = {
        name: entries_of(node).get("value") if isinstance(node, Mapping) else node
        for name, node in entries_of(table).items()
    }
    return {name: node.text for name, node in values.items() if isinstance(node, Scalar)}

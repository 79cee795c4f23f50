"""The user's `template.*`, which becomes the first solution of a new problem."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.files import names_in, user_config, write_atomically


def start_solutions(root: Path, problem: str) -> Path | None:
    """Make a problem's folder of solutions. If a template is copied there, give the copy."""
    folder = root / "solutions" / problem
    folder.mkdir(parents=True, exist_ok=True)
    if names_in(folder) or (template := next(_templates(root), None)) is None:
        return None
    return _copied(template, folder / f"main{template.suffix}")


def start_source(source: Path) -> Path | None:
    """Create a source in a flat folder, from the template in its language, or else empty.

    Give the template, if there is one.
    """
    fitting = (path for path in _templates(source.parent) if path.suffix == source.suffix)
    if template := next(fitting, None):
        _copied(template, source)
    else:
        write_atomically(source, b"")
    return template


def _templates(folder: Path) -> Iterator[Path]:
    for place in (folder, user_config()):
        for path in (place / name for name in names_in(place)):
            if path.stem.lower() == "template" and Languages(folder).of_file(path):
                yield path


def _copied(template: Path, copy: Path) -> Path:
    write_atomically(copy, RawFile(template).read())
    return copy

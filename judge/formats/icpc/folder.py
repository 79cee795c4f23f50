"""A package's files: finding it, unpacking it, and reading it without leaving it."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from judge.content import RawFile
from judge.errors import JudgeError, Place, short_path, suggest
from judge.formats.cached import prepared_copy
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.gaps import Gap, GapKind
from judge.programs.extensions import is_data_or_document
from judge.yaml_io import fields
from judge.yaml_io.fields import Shape
from judge.yaml_io.nodes import Node, Scalar
from judge.yaml_io.tree import parse_tree, read_text

_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*|.*\.c\+\+")
_CONSTANT = re.compile(rb"\{\{([a-zA-Z_]\w*(?:\.\w+)?)\}\}")


def opened(path: Path) -> Path:
    """Find the folder that has problem.yaml. An archive is unpacked first."""
    if path.is_dir():
        return path.resolve()
    from judge.archive import unpack

    home = prepared_copy(RawFile(path).digest(), lambda folder: unpack(path, folder))
    found = [*home.glob("problem.yaml")] or [*home.glob("*/problem.yaml")]
    if len(found) != 1:
        hint = "For a zip of plain cases, use `judge import`."
        raise JudgeError("it does not hold one package, with its problem.yaml", Place(path), hint)
    return found[0].parent.resolve()


def unsupported(where: Path | Place, what: str) -> Gap:
    step = "Check that with the contest's own tools."
    return Gap(GapKind.UNSUPPORTED, _at(where, what), step)


def doubtful(where: Path | Place, what: str, step: str) -> Gap:
    return Gap(GapKind.DOUBTFUL_FILE, _at(where, what), step.strip())


def _at(where: Path | Place, what: str) -> str:
    return f"{short_path(where) if isinstance(where, Path) else where}: {what}"


@dataclass
class Package:
    root: Path
    legacy: bool = True
    constants: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    ignored: list[IgnoredFile] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    strays: list[Gap] = field(default_factory=list)  # They bear on no chosen solution's verdict.

    def warn(self, where: Path | Place, what: str) -> None:
        """Note something that cannot change a verdict."""
        self.warnings.append(_at(where, what))

    def unsupported(self, where: Path | Place, what: str) -> None:
        self.gaps.append(unsupported(where, what))

    def doubt(self, where: Path | Place, what: str, step: str) -> None:
        self.gaps.append(doubtful(where, what, step))

    def miss(self, path: Path, reason: str, intended_as: IntendedAs | None, step: str = "") -> None:
        """Note something that is not judged."""
        file = IgnoredFile(path, reason, intended_as)
        self.ignored.append(file._replace(step=step) if step else file)

    def entries(self, folder: Path) -> list[Path]:
        """List a folder in the format's order, without the names that the format ignores."""
        kept = []
        for path in sorted(folder.iterdir()) if folder.is_dir() else ():
            if not _NAME.fullmatch(path.name) or path.name == "__pycache__":
                self.miss(path, "the format ignores such a name", self._intended_by_name(path))
            elif self.inside(path).is_dir() and folder.resolve().is_relative_to(path.resolve()):
                raise JudgeError("it is a link to a folder above it", Place(path))
            else:
                kept.append(path)
        return kept

    def _intended_by_name(self, path: Path) -> IntendedAs | None:
        """Guess what a file was meant to be, if the format does not allow its name."""
        if path.name.startswith((".", "__")) or path.name.endswith("~"):
            return None
        if path.is_relative_to(self.root / "data") and (path.suffix == ".in" or path.is_dir()):
            return IntendedAs.CASE
        if path.parent.parent == self.root and "_validator" in path.parent.name:
            return None if is_data_or_document(path.name) else IntendedAs.VALIDATOR
        owner = path.parent if path.is_dir() else None
        return (
            IntendedAs.SOLUTION
            if self.root / "submissions" in (owner, path.parent.parent)
            else None
        )

    def inside(self, path: Path) -> Path:
        if not Path(os.path.realpath(path)).is_relative_to(self.root) or not os.path.exists(path):
            raise JudgeError("it is a link that leads out of the package, or nowhere", Place(path))
        return path

    def files(self, path: Path) -> dict[str, Path]:
        """A file, or all that are in a folder, by relative name."""
        if not path.is_dir():
            return {path.name: path} if path.exists() else {}
        found: dict[str, Path] = {}
        for entry in self.entries(path):
            prefix = f"{entry.name}/" if entry.is_dir() else ""
            found |= {prefix + name: file for name, file in self.files(entry).items()}
        return found

    def substituted(self, data: bytes) -> bytes:
        def value(found: re.Match[bytes]) -> bytes:
            name = found[1].decode().removesuffix(".value")
            return self.constants[name].encode() if name in self.constants else found[0]

        return _CONSTANT.sub(value, data) if self.constants else data

    def tree(self, path: Path) -> Node | None:
        if not os.path.lexists(path):
            return None
        text = read_text(self.inside(path))
        return parse_tree(
            self.substituted(text.encode()).decode() if path.name == "test_group.yaml" else text,
            path,
        )

    def settings(
        self, node: Node | None, shapes: dict[str, Shape], unused: Collection[str] = ()
    ) -> fields.Record:
        """Read some settings.

        An unknown key is a gap and no error, since tools add keys of their own. The keys in
        `unused` are known, but do not affect judging.
        """
        values = fields.Record()
        values.nodes = fields.entries_of(node) if node else {}
        for key, inner in values.nodes.items():
            if key not in shapes and key not in unused:
                step = f"Correct or remove the key. {suggest(key, [*shapes, *unused])}"
                self.doubt(inner.place, f"the key '{key}' is not known here, and is ignored", step)
            elif key in shapes and not (isinstance(inner, Scalar) and inner.is_missing):
                values[key] = shapes[key].read(inner)
        return values

"""The files that a source tells its compiler to put into the program."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from glob import glob
from pathlib import Path

from judge.programs.named_files import without_comments

EMBEDS = re.compile(r"\binclude_(?:str|bytes)!|^\s*//go:embed\b|^\s*#\s*embed\b", re.MULTILINE)
_EMBEDDED_NAME = re.compile(
    r"""(?:\binclude_(?:str|bytes)!\s*[(\[{]|#\s*embed)\s*r?#*"([^"\n]+)\""""
)
_GO_PATTERNS = re.compile(r"^\s*//go:embed\s+(.*)", re.MULTILINE)


def embedded_names(file: Path, text: str) -> list[str]:
    """List the paths as they are written, which is from the source's own folder."""
    if "embed" not in text and "include_" not in text:
        return []
    code = without_comments(text)
    names: list[str] = _EMBEDDED_NAME.findall(code)
    for pattern in " ".join(_GO_PATTERNS.findall(code)).split():
        pattern = pattern.strip('"`').removeprefix("all:")
        patterns = (pattern, f"{pattern}/**")
        found = [n for p in patterns for n in glob(p, root_dir=file.parent, recursive=True)]
        names += [name for name in found if (file.parent / name).is_file()] or [pattern]
    return names


def embedded_files(texts: Mapping[Path, str]) -> Iterator[Path]:
    for file, text in texts.items():
        yield from (Path(os.path.normpath(file.parent / n)) for n in embedded_names(file, text))

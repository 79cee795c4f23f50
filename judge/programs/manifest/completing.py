"""Adding to a source its helpers, its project and its own tools."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from judge.model.problem import Source
from judge.programs.language import SourceFiles
from judge.programs.manifest import cargo, compiled, go, java, python, scripts
from judge.programs.repository import Repository

# Each takes a source, the other sources that it is known to load, and its repository.
Completion = Callable[[SourceFiles, tuple[Path, ...], Repository], SourceFiles]
_COMPLETIONS: dict[str, Completion] = {
    "c": compiled.with_headers,
    "cpp": compiled.with_headers,
    "csharp": compiled.with_csharp_project,
    "go": go.with_package,
    "haskell": compiled.with_haskell_modules,
    "java": java.with_classes,
    "kotlin": compiled.with_siblings,
    "python": python.with_modules,
    "python2": python.with_modules,
    "rust": cargo.with_package,
}
# A source that is not in a repository may still say that it belongs to a larger whole.
_IMPLIED_ROOTS: dict[str, Callable[[SourceFiles], Path | None]] = {
    "go": go.implied_root,
    "java": java.implied_root,
    "python": python.implied_root,
    "rust": cargo.implied_root,
}


def completed(
    layout: SourceFiles, source: Source, repository_at: Callable[[Path], Repository]
) -> SourceFiles:
    language = layout.language
    family = "python" if language.python else language.family
    real = replace(layout, main=Path(os.path.realpath(layout.main)))
    root = source.repository or (family in _IMPLIED_ROOTS and _IMPLIED_ROOTS[family](real))
    if not root or (language.compiler and family not in _COMPLETIONS):
        return layout
    real = replace(real, files=tuple(Path(os.path.realpath(file)) for file in layout.files))
    also = tuple(path for path in source.also_loads if path.suffix in language.extensions)
    return _COMPLETIONS.get(family, scripts.with_loaded_files)(real, also, repository_at(root))

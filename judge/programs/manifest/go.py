"""The package and the module that a Go source belongs to.

`go list` cannot tell which files one of several programs in a folder needs, and a manifest is
needed where Go is not installed. The build asks it what was really read.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from heapq import nlargest
from pathlib import Path

from judge.programs.manifest import HelperSearch, Manifest, Project, reached_from
from judge.programs.repository import Repository
from judge.programs.scan import scan
from judge.programs.scan.go import Names, names_in_source

_IMPORTS = re.compile(r"^import\s*(?:\([^)]*\)|.*)", re.MULTILINE)
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_MODULE = re.compile(r"(?:=>|^use|^)[ \t]*(\.\.?(?:/\S*)?)[ \t]*\r?$", re.MULTILINE)
_CONSTRAINED = r"^//(?:go:build| \+build) "
_IMPORT_PATH_PART = re.compile(r"[\w~+-][\w.~+-]*", re.ASCII)
_CGO_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".m", ".f", ".f90")  # Refused in any other package.


def with_package(manifest: Manifest, search: HelperSearch) -> Manifest:
    real = manifest.real()
    entry, folder, root = real.entry, real.entry.parent, _above(real.entry, "go.mod")
    if root is None and len(manifest.sources) > 1 and not search.repository:
        return manifest
    package = _package_in(folder, search.repository or search.repository_at(root or folder))
    files = (entry, *package.helpers_of(entry, in_module=root is not None))
    if root is None:
        return replace(real, sources=files)
    is_whole = package.is_built_from(files, root)
    module = _module_in(root)
    imported = (name for file in real.sources for name in _imported(file))
    needs_module = any("." in name.split("/")[0] or _is_in(name, module) for name in imported)
    # Only a whole package gets the language version in go.mod.
    if not (search.repository or needs_module or files[1:] or is_whole):
        return manifest
    roots = reached_from(filter(None, (root, _above(entry, "go.work"))), _local_modules)
    modules = {top: _module_in(top) for top in roots}

    def imported_by(file: Path) -> Iterator[Path]:
        for name in _imported(file):
            for top, prefix in modules.items():
                if _is_in(name, prefix):
                    yield from _sources_in(top / name.removeprefix(prefix).lstrip("/"))

    sources = reached_from(files, imported_by)
    names = ("go.mod", "go.sum", "go.work", "vendor/modules.txt")
    project = Project(
        folder,
        tuple(roots),
        target=(".",) if is_whole else tuple(f"./{file.name}" for file in files),
        settings=tuple(top / name for top in roots for name in names),
        module=module,
        embedded=tuple(path for file in sources for path in scan(file).embedded_files()),
    )
    return replace(real, sources=tuple(sources), project=project)


class _Package:
    """The Go files of one folder, which may hold several programs."""

    def __init__(self, folder: Path, repository: Repository) -> None:
        files = _sources_in(folder)
        self._built = {file for file in files if not scan(file).has(rf"{_CONSTRAINED}ignore\b")}
        own = [file for file in files if file in self._built and scan(file).has(r"^package main\b")]
        self._mains = {file for file in own if "main" in _names(file).declared}
        # Each library has the two programs whose names are most like its own.
        self._libraries = {
            file: nlargest(2, ((_likeness(file, main), main) for main in self._mains))
            for file in own
            if file not in self._mains
        }
        self._has_c = any(name.endswith(_CGO_ENDINGS) for name in repository.listing(folder))

    def is_built_from(self, files: tuple[Path, ...], root: Path) -> bool:
        """Whether `go run .` builds just these files. If not, their author names them to it."""
        return (
            set(files) == self._built
            and not scan(files[0]).has(_CONSTRAINED)
            and all(map(_IMPORT_PATH_PART.fullmatch, files[0].parent.relative_to(root).parts))
            and (not self._has_c or any("C" in _imported(file) for file in files))
        )

    def helpers_of(self, entry: Path, in_module: bool) -> list[Path]:
        """Of two files that declare the same name, `help1.go` goes with `main1.go`."""
        libraries = [file for file in self._libraries if file != entry]
        if in_module and self._mains <= {entry}:
            return libraries
        ranks: dict[int, list[Path]] = {}
        for file in libraries:
            rival = next((score for score, main in self._libraries[file] if main != entry), 0)
            ranks.setdefault(rival - _likeness(file, entry), []).append(file)
        names = {file: _names(file) for file in (entry, *libraries)}
        usable: list[Path] = []
        taken = set(names[entry].declared)
        for _, files in sorted(ranks.items()):
            usable += [file for file in files if taken.isdisjoint(names[file].declared)]
            taken.update(*(names[file].declared for file in usable))

        def uses(file: Path) -> Iterator[Path]:
            own = names[file]
            for other in usable:
                if own.used & names[other].declared or own.declared & names[other].extended:
                    yield other

        return reached_from([entry], uses)[1:]


_package_in = lru_cache(maxsize=64)(_Package)


def _names(file: Path) -> Names:
    return names_in_source(scan(file).bare_code)


def _likeness(file: Path, other: Path) -> int:
    """Count the words and numbers that two files' names share."""
    words = (set(re.findall(r"[a-z]+|\d+", path.stem.lower())) for path in (file, other))
    return len(set.intersection(*words))


def _above(file: Path, name: str) -> Path | None:
    return next((up for up in file.parents if os.path.isfile(f"{up}/{name}")), None)


def _imported(file: Path) -> list[str]:
    return re.findall(r'"([^"\n]+)"', "\n".join(_IMPORTS.findall(scan(file).code)))


def _module_in(top: Path) -> str:
    return found[1] if (found := _MODULE.search(scan(top / "go.mod").text)) else ""


def _is_in(package: str, module: str) -> bool:
    return bool(module) and f"{package}/".startswith(f"{module}/")


def _sources_in(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*.go"))
    return [
        file for file in files if not file.name.endswith("_test.go") and file.name[0] not in "._"
    ]


def _local_modules(top: Path) -> Iterator[Path]:
    text = scan(top / "go.mod").text + "\n" + scan(top / "go.work").text
    return (Path(os.path.normpath(top / name)) for name in _LOCAL_MODULE.findall(text))

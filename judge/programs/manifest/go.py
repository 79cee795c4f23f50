"""The package and the module that a Go source belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from judge.programs.embedding import embedded_files
from judge.programs.entry_points import source_text
from judge.programs.language import Project, SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository
from judge.programs.scan.go import Names, names_in_source, needed_by

_IMPORTS = re.compile(r"^import\s*(?:\([^)]*\)|.*)", re.MULTILINE)
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_MODULE = re.compile(r"(?:=>|^use|^)[ \t]*(\.\.?(?:/\S*)?)[ \t]*\r?$", re.MULTILINE)
_MAIN_PACKAGE = re.compile(r"^package main\b", re.MULTILINE)
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore\b", re.MULTILINE)
_CONSTRAINED = re.compile(r"^//(?:go:build| \+build) ", re.MULTILINE)
_IMPORT_PATH_PART = re.compile(r"[\w~+-][\w.~+-]*", re.ASCII)
_CGO_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".m", ".f", ".f90")  # Refused in any other package.


def implied_root(layout: SourceFiles) -> Path | None:
    """Find its module, or else its folder, unless the source is built alone."""
    main = layout.main
    if not os.access(main, os.R_OK):
        return None
    if (root := _above(main, "go.mod")) is None:
        return main.parent if len(layout.files) == 1 else None
    repository = Repository(root)
    imported = (name for file in layout.files for name in _imported(source_text(file)))
    module = "".join(_MODULE.findall(repository.text(root / "go.mod"))[:1])
    needs_module = any("." in name.split("/")[0] or _is_in(name, module) for name in imported)
    files = (main, *_helpers(main, root, repository))
    # Only a whole package gets the language version in go.mod.
    return root if needs_module or files[1:] or _is_package(files, root, repository) else None


def with_package(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    main, folder = layout.main, layout.main.parent
    root = _above(main, "go.mod")
    files = (main, *_helpers(main, root, repository))
    if root is None:
        return replace(layout, files=files)
    workspace = _above(main, "go.work")
    tops = [root, *filter(None, [workspace])]
    roots = reached_from(tops, lambda top: _local_modules(top, repository))
    modules = {top: _MODULE.findall(repository.text(top / "go.mod")) for top in roots}

    def imported_by(file: Path) -> Iterator[Path]:
        for name in _imported(repository.text(file)):
            for top, names in modules.items():
                if names and _is_in(name, names[0]):
                    yield from _sources_in(top / name.removeprefix(names[0]).lstrip("/"))

    sources = reached_from(files, imported_by)
    is_package = _is_package(files, root, repository)
    names = ("go.mod", "go.sum", "go.work", "vendor/modules.txt")
    project = Project(
        folder,
        tuple(roots),
        target=(".",) if is_package else tuple(f"./{file.name}" for file in files),
        settings=tuple(top / name for top in roots for name in names),
        module="".join(modules[root][:1]),
        embedded=tuple(embedded_files({file: repository.text(file) for file in sources})),
    )
    return replace(layout, files=tuple(sources), project=project)


def _above(file: Path, name: str) -> Path | None:
    return next((up for up in file.parents if os.path.isfile(f"{up}/{name}")), None)


def _imported(text: str) -> list[str]:
    return re.findall(r'"([^"\n]+)"', "\n".join(_IMPORTS.findall(text)))


def _is_in(package: str, module: str) -> bool:
    return bool(module) and f"{package}/".startswith(f"{module}/")


def _sources_in(folder: Path) -> list[Path]:
    files = sorted(folder.glob("*.go"))
    return [
        file for file in files if not file.name.endswith("_test.go") and file.name[0] not in "._"
    ]


def _is_package(files: tuple[Path, ...], root: Path, repository: Repository) -> bool:
    """Whether `go run .` builds just these files. If not, their author names them to `go run`."""
    folder, texts = files[0].parent, [repository.text(file) for file in files]
    sources = [file for file in _sources_in(folder) if not _IGNORED.search(repository.text(file))]
    has_cgo = any("C" in _imported(text) for text in texts)
    return (
        set(files) == set(sources)
        and not _CONSTRAINED.search(texts[0])
        and all(map(_IMPORT_PATH_PART.fullmatch, folder.relative_to(root).parts))
        and (has_cgo or not any(name.endswith(_CGO_ENDINGS) for name in repository.listing(folder)))
    )


def _helpers(main: Path, module: Path | None, repository: Repository) -> list[Path]:
    names = _main_package(main.parent, repository)
    others = [file for file in names if file != main]
    if module and not any("main" in names[file].declared for file in others):
        return others
    return needed_by(main, {**names, main: names_in_source(repository.text(main))})


@lru_cache(maxsize=64)
def _main_package(folder: Path, repository: Repository) -> dict[Path, Names]:
    texts = {file: repository.text(file) for file in _sources_in(folder)}
    return {
        file: names_in_source(text)
        for file, text in texts.items()
        if _MAIN_PACKAGE.search(text) and not _IGNORED.search(text)
    }


def _local_modules(top: Path, repository: Repository) -> Iterator[Path]:
    text = repository.text(top / "go.mod") + "\n" + repository.text(top / "go.work")
    return (Path(os.path.normpath(top / name)) for name in _LOCAL_MODULE.findall(text))

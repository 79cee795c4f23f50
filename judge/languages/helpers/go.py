"""The package and the module that a Go source belongs to."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.languages.embedding import embedded_files
from judge.languages.entry_points import defines_main, source_text
from judge.languages.helpers.following import reached_from
from judge.languages.language import Project, SourceFiles
from judge.languages.repository import Repository

_IMPORTS = re.compile(r"^import\s*(?:\([^)]*\)|.*)", re.MULTILINE)
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_LOCAL_MODULE = re.compile(r"(?:=>|^use|^)[ \t]*(\.\.?(?:/\S*)?)[ \t]*\r?$", re.MULTILINE)
_MAIN_PACKAGE = re.compile(r"^package main\b", re.MULTILINE)
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore\b", re.MULTILINE)


def implied_root(layout: SourceFiles) -> Path | None:
    """Find its module, if the source cannot be built alone."""
    if (root := _above(layout.main, "go.mod")) is None or not os.access(layout.main, os.R_OK):
        return None
    repository = Repository(root)
    imported = (name for file in layout.files for name in _imported(source_text(file)))
    module = "".join(_MODULE.findall(repository.text(root / "go.mod"))[:1])
    needs_module = any("." in name.split("/")[0] or _is_in(name, module) for name in imported)
    return root if needs_module or _library_siblings(layout.main, repository) else None


def with_package(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    main, folder = layout.main, layout.main.parent
    files = (main, *_library_siblings(main, repository))
    if (root := _above(main, "go.mod")) is None:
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
    # A folder may hold several programs, which `go run part1.go` allows.
    is_alone = len(files) == len(_sources_in(folder)) and not _IGNORED.search(repository.text(main))
    names = ("go.mod", "go.sum", "go.work", "vendor/modules.txt")
    project = Project(
        folder,
        tuple(roots),
        target=(".",) if is_alone else tuple(f"./{file.name}" for file in files),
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


def _library_siblings(main: Path, repository: Repository) -> list[Path]:
    texts = {file: repository.text(file) for file in _sources_in(main.parent) if file != main}
    return [
        file
        for file, text in texts.items()
        if _MAIN_PACKAGE.search(text) and not defines_main(file, text) and not _IGNORED.search(text)
    ]


def _local_modules(top: Path, repository: Repository) -> Iterator[Path]:
    text = repository.text(top / "go.mod") + "\n" + repository.text(top / "go.work")
    return (Path(os.path.normpath(top / name)) for name in _LOCAL_MODULE.findall(text))

"""The classes that a Java source uses, in its own package and in the packages beside it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

from judge.programs.manifest import HelperSearch, Manifest, reached_from, real_path
from judge.programs.repository import Repository
from judge.programs.scan import scan
from judge.programs.scan.java import Classes, classes_in

_REFLECTION = {"forName", "loadClass", "ServiceLoader"}


def with_classes(manifest: Manifest, search: HelperSearch) -> Manifest:
    scope, root = search.scope_of(manifest), _top_of_packages(real_path(manifest.entry))
    if root and not search.repository and not (scope and root.is_relative_to(scope.root)):
        manifest, scope = manifest.real(), search.repository_at(root)
    if scope is None:
        return manifest
    used_by = partial(_used_by, scope, scope.root == manifest.home)
    sources = reached_from([manifest.entry, *search.also], used_by)
    # Then its sources do not show which of its folder's classes it needs.
    if not scan(manifest.entry).defines_main or any(_REFLECTION & scan(f).words for f in sources):
        sources = reached_from([*sources, *manifest.sources], used_by)
    return replace(manifest, sources=tuple(sources))


def classes_of(file: Path) -> Classes:
    return classes_in(scan(file).bare_code)


def _top_of_packages(file: Path) -> Path | None:
    """It is None unless the source is in the folder that its package names."""
    names = tuple(classes_of(file).package.split("."))
    return file.parents[len(names)] if file.parent.parts[-len(names) :] == names else None


def _used_by(scope: Repository, is_own: bool, file: Path) -> Iterator[Path]:
    code, own = scan(file).bare_code, classes_of(file)

    def is_visible(other: Path) -> bool:
        theirs = classes_of(other).package
        is_named = bool(theirs) and (f"{theirs}.{other.stem}" in code or f"{theirs}.*" in code)
        return is_named or theirs == own.package

    # A file may hold more classes than the one that it is named after.
    declarers = _declarers(scope, None if is_own else file.parent)
    # `import java.util.Map` hides any Map of the program's own package.
    from_the_jdk = re.findall(r"\bimport\s+javax?\.[\w.]*\.(\w+)\s*;", code)
    for name in sorted(scan(file).words.difference(own.declared, from_the_jdk)):
        files = chain(scope.ending_in(f"{name}.java", file), declarers.get(name, ()))
        if found := next(filter(is_visible, files), None):
            yield found


@lru_cache(maxsize=64)
def _declarers(scope: Repository, folder: Path | None) -> dict[str, list[Path]]:
    found = defaultdict(list)
    for file in scope.in_folder(folder) if folder else scope.files:
        for name in classes_of(file).at_top if file.suffix == ".java" else ():
            found[name].append(file)
    return found

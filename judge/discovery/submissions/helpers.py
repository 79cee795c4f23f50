"""Which of an author's other sources belong to the program. An entry may hold unrelated ones."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from judge.programs.entry_points import included_names, source_text

Name = PurePosixPath
HEADERS = (".h", ".hpp", ".hh")
_PROTOTYPE = re.compile(r"^\w[\w \t*&:<>,]*?\b(\w+)\s*\([^(){};]*\)\s*;", re.MULTILINE)
_JAVA_TYPE = re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)")
_BUILD_OUTPUT = {"obj", "bin"}


def needed_helpers(
    family: str, main: Name, helpers: Collection[Name], files: Mapping[Name, Path]
) -> list[Name]:
    if family in ("c", "cpp"):
        return _linked_with(main, helpers, files)
    if family == "java":
        return _classes_named(main, helpers, files)
    if family == "csharp":
        return [name for name in helpers if _BUILD_OUTPUT.isdisjoint(name.parts[:-1])]
    return list(helpers)


def include_folders(files: Mapping[Name, Path]) -> list[Name]:
    """Find the folders, such as include/, that an author's own build must have searched."""
    folders: dict[Name, None] = {}
    for name, path in files.items():
        is_code = name.suffix in (".c", ".cc", ".cpp", ".cxx", *HEADERS)
        for wanted in included_names(source_text(path)) if is_code else ():
            if name.parent / wanted not in files and (found := _header(wanted, files)):
                folders[found.parents[len(Name(wanted).parts) - 1]] = None
    return list(folders)


def _header(wanted: str, files: Collection[Name]) -> Name | None:
    ending = Name(wanted).parts
    return next((name for name in files if ending and name.parts[-len(ending) :] == ending), None)


def _linked_with(main: Name, helpers: Collection[Name], files: Mapping[Name, Path]) -> list[Name]:
    """A source with no header of its own needs only the functions that it declares."""
    text = source_text(files[main])
    included = (Name(name).name for name in included_names(text))
    if re.search(r"\bextern\b", text) or any(_header(name, files) for name in included):
        return list(helpers)
    declared = [name for name in _PROTOTYPE.findall(text) if not _defines(text, name)]
    is_needed = any(_defines(source_text(files[one]), name) for one in helpers for name in declared)
    return list(helpers) if is_needed else []


def _defines(text: str, function: str) -> bool:
    return bool(re.search(rf"\b{function}\s*\([^(){{}};]*\)\s*\{{", text))


def _classes_named(main: Name, helpers: Collection[Name], files: Mapping[Name, Path]) -> list[Name]:
    types = {name: set(_JAVA_TYPE.findall(source_text(files[name]))) for name in helpers}
    kept, known = [main], set(_JAVA_TYPE.findall(source_text(files[main])))
    for name in kept:
        words = set(re.findall(r"\w+", source_text(files[name]))) - known
        for one in [one for one, own in types.items() if not words.isdisjoint(own)]:
            kept.append(one)
            del types[one]
    return kept[1:]

"""Finding the solutions in a folder, and naming what looks like one but cannot be judged."""

from __future__ import annotations

import os
import re
from collections import Counter
from pathlib import Path

from judge.building.table import FILE_NAME, Languages
from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.listing import visible_entries
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.problem import Source
from judge.programs.entry_points import defines_main, imported_names, source_text, starting_file
from judge.programs.extensions import ARCHIVES, LANGUAGE_CODES, is_data_or_document
from judge.programs.scan import looks_like_code, scan
from judge.programs.scan.python import Outline, outline

_DOCUMENTS = (".pdf", ".docx", ".doc", ".rtf")
_WRAPPERS = (".txt", *_DOCUMENTS)  # As in `carol.py.txt`.
_REQUIRING = (".js", ".mjs", ".cjs", ".rb")
_REQUIRED = re.compile(r"""(?:require_relative\s*\(?\s*["']|["']\./)([\w.-]+)["']""")
_PRINTS = re.compile(r"console\.log|stdout|\b(?:print|puts|pp?)[ (]")
_SNIFFED_BYTES = 8192
_TOOLS_FOLDERS = ("node_modules", "target", "build", "venv", "env", "vendor", "dist")


def discover(folder: Path, languages: Languages, ignored: list[IgnoredFile]) -> dict[str, Path]:
    """The solutions in a folder, by name."""
    entries = visible_entries(folder, ignored) if folder.is_dir() else []
    paths = [folder / entry.name for entry in entries]
    for path in paths:
        if not path.exists():
            raise JudgeError("it is a link to nothing", Place(path))
    files = [path for path in paths if path.is_file() and languages.of_file(path)]
    helpers = [*_python_helpers(files), *_required_helpers(files), *_go_helpers(files, languages)]
    solutions = []
    for path in paths:
        if path in helpers:
            ignored.append(IgnoredFile(path, "it is a module that another solution imports"))
        elif path in files:
            solutions.append(path)
        elif path.is_dir() and (mains := languages.main_files(path)):
            solutions.append(path)
            reason = f"its folder is one solution, which {mains[0].name} starts"
            ignored += [IgnoredFile(other, reason, IntendedAs.SOLUTION) for other in mains[1:]]
        elif not path.is_dir():
            ignored.append(_among_solutions(path, languages))
        elif refusal := _refusal_of_folder(path, files, languages):
            ignored.append(refusal)
        else:
            solutions.append(path)
    return name_all(solutions)


def name_all(paths: list[Path]) -> dict[str, Path]:
    """Give each solution a name.

    The name is the file's stem. If two share a stem, the ending is added, and then the folder.
    """
    names = {path: path.name if path.is_dir() else path.stem for path in paths}
    for depth in range(1, max((len(path.parts) for path in paths), default=0)):
        uses = Counter(names.values())
        names |= {p: "/".join(p.parts[-depth:]) for p, name in names.items() if uses[name] > 1}
    return {name: path for path, name in names.items()}


def other_file(path: Path, languages: Languages, name: str = "") -> IgnoredFile:
    """Say why a file is not a solution. `name` is what its author called it, if that differs."""
    inner = path.with_name(name or path.name).with_suffix("")
    if path.suffix.lower() in _WRAPPERS and inner.suffix and languages.of_file(inner):
        reason = f"no language has its extension. If it is a solution, save it as {inner.name}"
    elif looks_like_code(path):
        reason = "it looks like a program, but no language has its extension"
    elif path.suffix in LANGUAGE_CODES and path.name != "go.mod":
        reason = f"the judge has no language for {path.suffix} files; {FILE_NAME} can add one"
    elif path.suffix.lower() in ARCHIVES:
        reason = "it is an archive. If it holds a solution, unpack it"
    else:
        return IgnoredFile(path, "no language has its extension")
    return IgnoredFile(path, reason, IntendedAs.SOLUTION)


def _among_solutions(path: Path, languages: Languages) -> IgnoredFile:
    """Say why a file in a folder of solutions is none. There, any unknown text may be one."""
    file = other_file(path, languages)
    if file.intended_as or not _may_be_source(path, languages):
        return file
    reason = f"no language has its extension. If it is a solution, {FILE_NAME} can add one"
    return IgnoredFile(path, reason, IntendedAs.SOLUTION)


def _may_be_source(path: Path, languages: Languages) -> bool:
    """Whether a file is text whose ending does not show that it is something else."""
    original = (
        path.with_name(path.name.rstrip("~")) if path.name[-1] == "~" else path.with_suffix("")
    )
    if original != path and original.is_file() and languages.of_file(original):
        return False  # An editor's or a person's copy, such as `a.py.bak`.
    if not path.suffix or is_data_or_document(path.name) or not path.is_file():
        return False
    start = RawFile(path).head(_SNIFFED_BYTES)
    return bool(start.strip()) and b"\0" not in start


def _refusal_of_folder(
    folder: Path, beside: list[Path], languages: Languages
) -> IgnoredFile | None:
    """Why a folder with no `main.*` at its top is not a solution. None if it is one."""
    if folder.name in _TOOLS_FOLDERS:
        return IgnoredFile(folder, "it is a build tool's folder")
    if any(folder.name in imported_names(source_text(file)) for file in beside):
        return IgnoredFile(folder, "another solution imports it")
    sources = languages.sources_in(folder)
    if not sources:
        others = (other_file(path, languages) for path in sorted(folder.rglob("*")))
        missed = next((other for other in others if other.intended_as), None)
        # A folder of inputs or notes is harmless. An empty one may be all that an author sent.
        holds_data = any(path.suffix not in _DOCUMENTS for path in folder.rglob("*"))
        empty = IgnoredFile(
            folder, "there is no source in it", None if holds_data else IntendedAs.SOLUTION
        )
        return missed or empty
    start = starting_file(sources)
    if start and not (start.suffix == ".py" and _is_inert(outline(RawFile(start).read()))):
        return None
    reason = "the judge cannot tell which file in it starts the program. Name that file main.*"
    return IgnoredFile(folder, reason, IntendedAs.SOLUTION)


def _required_helpers(paths: list[Path]) -> list[Path]:
    """JavaScript and Ruby files that another one loads, and that print nothing themselves."""
    texts = {path: source_text(path) for path in paths if path.suffix in _REQUIRING}
    loaded = {Path(name).stem for text in texts.values() for name in _REQUIRED.findall(text)}
    return [
        path for path, text in texts.items() if path.stem in loaded and not _PRINTS.search(text)
    ]


def _go_helpers(paths: list[Path], languages: Languages) -> set[Path]:
    """Go files with no `main` that are built into another one's program."""
    sources = [path for path in paths if path.suffix == ".go"]
    mains = [path for path in sources if defines_main(path, source_text(path))]
    if len(mains) == len(sources):
        return set()
    built = {file for main in mains for file in languages.layout(Source(main)).files}
    return {path for path in sources if path not in mains and path.resolve() in built}


def _python_helpers(paths: list[Path]) -> list[Path]:
    texts = {path: RawFile(path).read() for path in paths if path.suffix == ".py"}
    helpers = []
    for path in texts:
        stem = os.fsencode(path.stem)
        users = (
            scan(other).imported_names
            for other, text in texts.items()
            if other != path and stem in text
        )
        if any(path.stem in user for user in users) and _is_inert(outline(texts[path])):
            helpers.append(path)
    return helpers


def _is_inert(module: Outline) -> bool:
    return not module.runs and not module.functions

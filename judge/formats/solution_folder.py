"""Finding the solutions in a folder, and naming what looks like one but cannot be judged."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.building.table import FILE_NAME, Languages
from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.listing import visible_entries
from judge.formats.loaded import IgnoredFile, IntendedAs
from judge.model.problem import Source
from judge.names.folders import is_build_folder
from judge.programs.extensions import ARCHIVES, LANGUAGE_CODES, is_data_or_document
from judge.programs.language import Language
from judge.programs.manifest import real_path
from judge.programs.manifest.helpers import starting_file
from judge.programs.scan import looks_like_code, scan

_DOCUMENTS = (".pdf", ".docx", ".doc", ".rtf")
_WRAPPERS = (".txt", *_DOCUMENTS)  # As in `carol.py.txt`.
_SNIFFED_BYTES = 8192


def discover(folder: Path, languages: Languages, ignored: list[IgnoredFile]) -> dict[str, Path]:
    """The solutions in a folder, by name."""
    entries = visible_entries(folder, ignored) if folder.is_dir() else []
    paths = [folder / entry.name for entry in entries]
    for path in paths:
        if not path.exists():
            raise JudgeError("it is a link to nothing", Place(path))
    files = {path: kind for path in paths if path.is_file() and (kind := languages.of_file(path))}
    helpers = helpers_among(files, languages, [path for path in paths if path not in files])
    solutions = []
    for path in paths:
        if path in helpers and path in files:
            ignored.append(IgnoredFile(path, "it is a module that another solution imports"))
        elif path in files:
            solutions.append(path)
        elif path.is_dir() and (mains := languages.main_files(path)):
            solutions.append(path)
            reason = f"its folder is one solution, which {mains[0].name} starts"
            ignored += [IgnoredFile(other, reason, IntendedAs.SOLUTION) for other in mains[1:]]
        elif not path.is_dir():
            ignored.append(_among_solutions(path, languages))
        elif refusal := _refusal_of_folder(path, path in helpers, languages):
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


def _refusal_of_folder(folder: Path, is_imported: bool, languages: Languages) -> IgnoredFile | None:
    """Why a folder with no `main.*` at its top is not a solution. None if it is one."""
    if is_build_folder(folder.name):
        return IgnoredFile(folder, "it is a build tool's folder")
    if is_imported:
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
    if start and not (sources[start].python and scan(start).is_inert(sources[start])):
        return None
    reason = "the judge cannot tell which file in it starts the program. Name that file main.*"
    return IgnoredFile(folder, reason, IntendedAs.SOLUTION)


def helpers_among(
    files: Mapping[Path, Language], languages: Languages, folders: Sequence[Path] = ()
) -> set[Path]:
    """Find the sources that only serve another one, and the folders that hold such sources."""
    words = {file: scan(file).imported_names for file in files}
    named = set[str]().union(*words.values())
    # Making every manifest would be slow where one solution of thousands is chosen.
    likely = {path.name: path for path in folders if path.name in named}
    for file, language in files.items():
        if (file.stem in named or language.family == "go") and scan(file).is_inert(language):
            likely[file.name] = file
    stems, found = {path.stem for path in likely.values()}, set[Path]()
    for file, language in files.items() if likely else ():
        if language.family == "go" or not words[file].isdisjoint(stems):
            manifest, top = languages.manifest(Source(file)), real_path(file.parent)
            used = {*map(real_path, manifest.code)} - {real_path(file)}
            names = {path.relative_to(top).parts[0] for path in used if path.is_relative_to(top)}
            # It may put a folder on its search path, and load from that by a computed name.
            names |= {n for n in words[file] if scan(file).may_reach_around and (top / n).is_dir()}
            found.update(likely[name] for name in names if name in likely)
    return found

"""Finding the authors in a folder or a zip, and what each of them sent."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from judge import archive
from judge.errors import JudgeError, Place
from judge.formats.discovery import name_all
from judge.formats.listing import natural_key
from judge.formats.submissions.exports import (
    GRADESCOPE_LIST,
    Exported,
    exported,
    exported_among,
    gradescope_authors,
)
from judge.formats.submissions.files import SentFiles, entries_in, unpacked
from judge.formats.submissions.program import PROJECT_FILES, programs_among, sources_among
from judge.languages.table import Languages

# An export's own lists, and what a teacher keeps beside the entries.
_NOT_AN_ENTRY = re.compile(
    rf"index\.html|grades\.(csv|xlsx?)|{GRADESCOPE_LIST}|(readme|licen[cs]e)(\.\w+)?", re.IGNORECASE
)
_MOST_BESIDE_MAIN = 8
_FOLDERS_OF_A_PROGRAM = re.compile(
    r"src|source|libs?|include|bin|build|out|obj|target|dist|tests?|examples?|samples?|data|inputs?"
    r"|docs?|res|resources|scripts|tools|utils?|vendor|v?env|node_modules|old|backup",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Entry:
    name: str
    parts: tuple[tuple[str, Path], ...]  # Files and folders, with the names they were sent as.
    identifier: str = ""
    remark: str = ""
    doubt: str = ""  # See `Submission`.

    def files(self) -> SentFiles:
        sent = SentFiles()
        for name, path in self.parts:
            sent.add(PurePosixPath(name), path)
        return sent


def entries_of(path: Path, languages: Languages) -> list[Entry] | None:
    """List the entries of a collection. It is None for a file or a folder that is one solution."""
    is_archive = archive.is_archive(path.name) and path.is_file()
    if not is_archive and not path.is_dir():
        return None
    top = _unwrapped(unpacked(path) if is_archive else path.resolve())
    if _is_collection(top, languages):
        return _named_apart(list(_entries(top, languages)))
    if is_archive and not entries_in(top):
        raise JudgeError("there is nothing in it", Place(path))
    remark = f"all of {path.name} is taken as one author's work"
    return [Entry(archive.stem_of(path.name), (("", top),), remark=remark)] if is_archive else None


def _unwrapped(folder: Path) -> Path:
    """Go down through the folders that only hold another, as the top of a zip often does."""
    while len(inside := _candidates(folder)) == 1 and not (folder / GRADESCOPE_LIST).exists():
        if inside[0].is_symlink() or not inside[0].is_dir() or exported(inside[0].name):
            break
        folder = inside[0]
    return folder


def _candidates(folder: Path) -> list[Path]:
    return [path for path in entries_in(folder) if not _NOT_AN_ENTRY.fullmatch(path.name)]


def _is_collection(folder: Path, languages: Languages) -> bool:
    inside = _candidates(folder)
    if any((folder / name).is_file() for name in PROJECT_FILES):
        return False
    named = (exported(path.name) for path in _ungrouped(inside))
    if (folder / GRADESCOPE_LIST).exists() or any(named):
        return True
    loose = sources_among({PurePosixPath(p.name): p for p in inside if p.is_file()}, languages)
    holders = [
        path
        for path in inside
        if archive.is_archive(path.name)
        or (path.is_dir() and not _FOLDERS_OF_A_PROGRAM.fullmatch(path.name))
    ]
    programs = len(programs_among(loose))
    if languages.main_files(folder):  # Among many, that is just one author's name for a file.
        return programs + len(holders) > _MOST_BESIDE_MAIN
    for path in holders:
        sent = Entry("", (("x", path),)).files()
        sources, is_damaged = sources_among(sent.by_name, languages), sent.faults and path.is_file()
        # A folder with no source may be all that an author sent. One of helpers is not.
        programs += bool(programs_among(sources) or is_damaged or not (sources or loose))
        if programs > 1:
            break
    return programs > 1 or (programs == 1 and not loose and archive.is_archive(inside[0].name))


def _ungrouped(paths: Sequence[Path], depth: int = 2) -> list[Path]:
    """Replace each folder of a group or a section with the exported entries in it."""
    found = []
    for path in paths:
        may_group = depth and path.is_dir() and not path.is_symlink() and not exported(path.name)
        inside = _ungrouped(_candidates(path), depth - 1) if may_group else []
        found += inside if any(exported(one.name) for one in inside) else [path]
    return found


def _out_of_sections(paths: list[Path], languages: Languages) -> list[Path]:
    """Go into sec1/ann and sec2/bo, but not into ann/task1 and bo/task1, whose names repeat."""
    if not all(p.is_dir() and not p.is_symlink() and not exported(p.name) for p in paths):
        return paths
    inside = [one for path in paths for one in _candidates(path)]
    are_authors = len({one.name for one in inside}) == len(inside) and all(
        one.is_dir() or archive.is_archive(one.name) for one in inside
    )
    return inside if are_authors and all(_is_collection(p, languages) for p in paths) else paths


def _entries(top: Path, languages: Languages) -> Iterator[Entry]:
    listed = gradescope_authors(top)
    by_author: defaultdict[tuple[str, str], list[tuple[Exported, Path]]] = defaultdict(list)
    plain, paths = [], _candidates(top) if listed else _ungrouped(_candidates(top))
    paths = _out_of_sections(paths, languages)
    named = exported_among([path.name for path in paths])
    for path in paths:
        if found := listed.pop(path.name, None) or named.get(path.name):
            by_author[found.author, found.identifier].append((found, path))
        else:
            plain.append(path)
    for sent in by_author.values():
        yield from _attempts_to_judge(sent)
    yield from (Entry(one.author, (), one.identifier) for one in listed.values())
    yield from _plain_entries(plain, languages)


def _attempts_to_judge(sent: Sequence[tuple[Exported, Path]]) -> Iterator[Entry]:
    """Give an author's last attempt, or all of them if their order is not known."""
    times = {one.attempt: one.time for one, _ in sent}
    is_ordered = len(times) == 1 or None not in times.values()
    for attempt in [max(times, key=lambda a: times[a] or datetime.min)] if is_ordered else times:
        own = [(one, path) for one, path in sent if one.attempt == attempt]
        first, uses = own[0][0], Counter(one.file for one, _ in own)
        parts = (
            (one.file if uses[one.file] == 1 and (one.file or path.is_dir()) else path.name, path)
            for one, path in own
        )
        remarks = ["late"] if any(one.is_late for one, _ in own) else []
        if is_ordered and len(times) > 1:
            remarks.append(f"the last of {len(times)} attempts")
        name = first.author if is_ordered else f"{first.author}, {attempt}"
        lacking = {one.file for one, _ in sent if one.file} - uses.keys() if is_ordered else ()
        doubt = f"only an earlier attempt has {min(lacking)}" if lacking else ""
        yield Entry(name, tuple(parts), first.identifier, "; ".join(remarks), doubt)


def _plain_entries(paths: Sequence[Path], languages: Languages) -> Iterator[Entry]:
    """Make an entry of each file and folder. A file such as ann.pdf goes with ann.py."""
    works = [
        p for p in paths if p.is_dir() or archive.is_archive(p.name) or _is_source(p, languages)
    ]
    extras: defaultdict[str, list[Path]] = defaultdict(list)
    for path in paths:
        if path not in works:
            extras[path.name.partition(".")[0]].append(path)
    for name, path in name_all(works).items():
        name = archive.stem_of(path.name) if name.endswith(".tar") else name
        parts = [(one.name, one) for one in extras.pop(name, ())]
        yield Entry(name, (("" if path.is_dir() else path.name, path), *parts))
    for name, own in extras.items():
        yield Entry(name, tuple((path.name, path) for path in own))


def _is_source(path: Path, languages: Languages) -> bool:
    return path.is_file() and bool(sources_among({PurePosixPath(path.name): path}, languages))


def _named_apart(entries: list[Entry]) -> list[Entry]:
    """Sort the entries, and tell authors who share a name apart by their ids."""
    uses = Counter(entry.name for entry in entries)
    named: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda one: (natural_key(one.name), one.identifier)):
        name = entry.name
        if uses[name] > 1 and entry.identifier:
            name += f" ({entry.identifier})"
        while name in named:
            name += "+"
        named[name] = replace(entry, name=name)
    return list(named.values())

"""Finding the authors in a folder or a zip, and what each of them sent."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from judge import archive
from judge.errors import JudgeError, Place
from judge.formats.discovery import name_all
from judge.formats.listing import natural_key
from judge.formats.submissions.exports import Exported, exported_among, gradescope_authors
from judge.formats.submissions.files import SentFiles, entries_in, unpacked
from judge.formats.submissions.folders import (
    candidates,
    is_export,
    is_holder,
    stem_of,
    ungrouped,
    unwrapped,
)
from judge.formats.submissions.names import is_folder_of_a_program, names_section
from judge.formats.submissions.program import PROJECT_FILES, programs_among, sources_among
from judge.formats.submissions.sections import MOST_BESIDE_MAIN, Section, sections_among
from judge.languages.table import Languages

_DEEPEST_SECTION = 3


@dataclass(frozen=True)
class Entry:
    name: str
    parts: tuple[tuple[str, Path], ...]  # Files and folders, with the names they were sent as.
    identifier: str = ""
    remark: str = ""
    doubt: str = ""  # See `Submission`.
    section: str = ""

    @property
    def label(self) -> str:
        """What tells it from another entry with its name."""
        return self.identifier or self.section

    def files(self) -> SentFiles:
        sent = SentFiles()
        for name, path in self.parts:
            sent.add(PurePosixPath(name), path)
        return sent


def entries_of(
    path: Path, languages: Languages, problems: Collection[str] = ()
) -> list[Entry] | None:
    """List the entries of a collection. It is None for a file or a folder that is one solution."""
    is_archive = archive.is_archive(path.name) and path.is_file()
    if not is_archive and not path.is_dir():
        return None
    top = unwrapped(unpacked(path) if is_archive else path.resolve())
    if _is_collection(top, languages):
        return _named_apart(list(_entries(top, problems, languages)))
    if is_archive and not entries_in(top):
        raise JudgeError("there is nothing in it", Place(path))
    remark = f"all of {path.name} is taken as one author's work"
    return [Entry(archive.stem_of(path.name), (("", top),), remark=remark)] if is_archive else None


def _is_collection(folder: Path, languages: Languages) -> bool:
    inside = candidates(folder)
    if any((folder / name).is_file() for name in PROJECT_FILES):
        return False
    named_sections = [path for path in inside if names_section(stem_of(path))]
    if is_export(folder) or sections_among(named_sections, (), languages):
        return True
    loose = sources_among({PurePosixPath(p.name): p for p in inside if p.is_file()}, languages)
    holders = [path for path in inside if is_holder(path) and not is_folder_of_a_program(path.name)]
    programs = len(programs_among(loose))
    if languages.main_files(folder):
        return programs + len(holders) > MOST_BESIDE_MAIN
    for path in holders:
        sent = Entry("", (("x", path),)).files()
        sources, is_damaged = sources_among(sent.by_name, languages), sent.faults and path.is_file()
        # A folder with no source may be all that an author sent. One of helpers is not.
        programs += bool(programs_among(sources) or is_damaged or not (sources or loose))
        if programs > 1:
            break
    return programs > 1 or (programs == 1 and not loose and archive.is_archive(inside[0].name))


def _entries(
    top: Path, problems: Collection[str], languages: Languages, depth: int = 0
) -> Iterator[Entry]:
    listed = gradescope_authors(top)
    by_author: defaultdict[tuple[str, str], list[tuple[Exported, Path]]] = defaultdict(list)
    plain, paths = [], candidates(top) if listed else ungrouped(candidates(top))
    named = exported_among([path.name for path in paths])
    for path in paths:
        if found := listed.pop(path.name, None) or named.get(path.name):
            by_author[found.author, found.identifier].append((found, path))
        else:
            plain.append(path)
    for sent in by_author.values():
        yield from _attempts_to_judge(sent)
    yield from (Entry(one.author, (), one.identifier) for one in listed.values())
    sections = sections_among(plain, problems, languages) if depth < _DEEPEST_SECTION else {}
    for section in sections.values():
        inside = _entries(section.folder, problems, languages, depth + 1)
        yield from (_in_section(entry, section) for entry in inside)
    yield from _plain_entries([path for path in plain if path not in sections], languages)


def _in_section(entry: Entry, section: Section) -> Entry:
    if section.is_sure:
        remark = "; ".join(filter(None, (f"in {section.name}", entry.remark)))
        return replace(entry, remark=remark, section=entry.section or section.name)
    doubt = (
        f"{section.name} may be one author or several, so each part of it has a row."
        " If it is several, give that folder to -s"
    )
    remark = "; ".join(filter(None, (doubt, entry.remark)))
    return replace(entry, name=f"{section.name}/{entry.name}", remark=remark, doubt=doubt)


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
    named = name_all([path for path in paths if is_holder(path) or _is_source(path, languages)])
    works = {path: stem_of(path) if name.endswith(".tar") else name for name, path in named.items()}
    extras: defaultdict[str, list[Path]] = defaultdict(list)
    for path in sorted(set(paths) - works.keys()):
        owners = [name for name in works.values() if path.name.startswith(f"{name}.")]
        extras[max(owners, key=len, default=path.stem)].append(path)
    for path, name in works.items():
        parts = [(one.name, one) for one in extras.pop(name, ())]
        yield Entry(name, (("" if path.is_dir() else path.name, path), *parts))
    for name, own in extras.items():
        yield Entry(name, tuple((path.name, path) for path in own))


def _is_source(path: Path, languages: Languages) -> bool:
    return path.is_file() and bool(sources_among({PurePosixPath(path.name): path}, languages))


def _named_apart(entries: list[Entry]) -> list[Entry]:
    """Sort the entries, and tell authors who share a name apart by their ids or sections."""
    uses = Counter(entry.name for entry in entries)
    named: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda one: (natural_key(one.name), one.label)):
        name = entry.name
        if uses[name] > 1 and entry.label:
            name += f" ({entry.label})"
        while name in named:
            name += "+"
        named[name] = replace(entry, name=name)
    return list(named.values())

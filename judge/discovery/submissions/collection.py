"""Finding the authors in a folder or a zip, and what each of them sent."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePosixPath

from judge import archive
from judge.building.table import Languages
from judge.discovery.submissions.choice import some_of, sources_among, split_programs
from judge.discovery.submissions.exports import (
    GRADESCOPE_LIST,
    Exported,
    exported_among,
    gradescope_authors,
    vpl_attempts,
)
from judge.discovery.submissions.files import (
    SentFiles,
    candidates,
    entries_in,
    is_holder,
    stem_of,
    unpacked,
)
from judge.discovery.submissions.holder import Holder
from judge.discovery.submissions.recognition import is_collection, possible_authors
from judge.discovery.submissions.sections import Section, sections_among
from judge.errors import JudgeError, Place
from judge.formats.solution_folder import name_all
from judge.model.gaps import Gap, GapKind
from judge.names.folders import natural_key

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
    if not (holder := _holder_at(path, languages)):
        return None
    if is_collection(holder, languages):
        return _named_apart(list(_entries(holder.top, problems, languages)))
    if path.is_dir():
        return None
    if not entries_in(holder.top):
        raise JudgeError("there is nothing in it", Place(path))
    remark = f"all of {path.name} is taken as one author's work"
    return [Entry(archive.stem_of(path.name), (("", holder.top),), remark=remark)]


def gap_in_one_solution(path: Path, languages: Languages, problems: Collection[str]) -> Gap | None:
    """Doubt a folder or a zip that is taken as one solution, but might be a small class."""
    if not (holder := _holder_at(path, languages)) or is_collection(holder, languages):
        return None
    if not (names := possible_authors(Holder(path, holder.folder, problems, languages))):
        return None
    listed = some_of(list(map(PurePosixPath, names)))
    return Gap(
        GapKind.DOUBTFUL_FILE,
        f"{path} is taken as one solution, but these in it may be authors: {listed}",
        "If they are, give -s a folder that has only a folder for each author, or name each.",
    )


def _holder_at(path: Path, languages: Languages) -> Holder | None:
    if archive.is_archive(path.name) and path.is_file():
        return Holder(path, unpacked(path), (), languages)
    return Holder(path, path.resolve(), (), languages) if path.is_dir() else None


def _entries(
    top: Path, problems: Collection[str], languages: Languages, depth: int = 0
) -> Iterator[Entry]:
    listed = gradescope_authors(top)
    by_author: defaultdict[tuple[str, str], list[tuple[Exported, Path]]] = defaultdict(list)
    plain, paths = [], candidates(top)
    named = exported_among([path.name for path in paths], problems)
    for path in paths:
        if found := listed.pop(path.name, None) or named.get(path.name):
            by_author[found.author, found.identifier].append((found, path))
        elif attempts := vpl_attempts(path):
            by_author[path.name, ""] += attempts
        else:
            plain.append(path)
    for sent in by_author.values():
        yield from _attempts_to_judge(sent)
    yield from (Entry(one.author, (), one.identifier) for one in listed.values())
    sections = sections_among(plain, problems, languages) if depth < _DEEPEST_SECTION else {}
    for section in sections.values():
        inside = _entries(section.folder, problems, languages, depth + 1)
        yield from (_in_section(entry, section) for entry in inside)
    remark = f"{GRADESCOPE_LIST} names no author for it" if (top / GRADESCOPE_LIST).exists() else ""
    for entry in _plain_entries([path for path in plain if path not in sections], languages):
        yield replace(entry, remark=remark)


def _in_section(entry: Entry, section: Section) -> Entry:
    if section.is_sure:
        remark = "; ".join(filter(None, (f"in {section.name}", entry.remark)))
        return replace(entry, remark=remark, section=entry.section or section.name)
    doubt = (
        f"{section.name} may be one author or several. If several, give that folder to -s."
        " If one, put the program in a folder with the problem's name"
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
        remarks += filter(None, [first.remark])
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
    doubts = split_programs([path for path in works if not is_holder(path)])
    for path, name in works.items():
        parts = [(one.name, one) for one in extras.pop(name, ())]
        yield Entry(
            name, (("" if path.is_dir() else path.name, path), *parts), doubt=doubts.get(path, "")
        )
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

"""Gathering the files and folders that lie side by side into one entry for each author."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from judge.building.table import Languages
from judge.discovery.submissions.course_systems import (
    GRADESCOPE_LIST,
    Upload,
    gradescope_authors,
    uploads_among,
    vpl_attempts,
)
from judge.discovery.submissions.files import SentFiles, is_container, stem_of
from judge.formats.solution_folder import name_all
from judge.names.folders import natural_key


@dataclass(frozen=True)
class Entry:
    """What one author sent."""

    name: str
    parts: tuple[tuple[str, Path], ...]  # Files and folders, with the names they were sent as.
    identifier: str = ""
    remark: str = ""
    doubt: str = ""  # See `Submission`.
    section: str = ""
    # An author can send a folder that looks like an export, with any names in it.
    may_be_forged: bool = False
    obstacle: str = ""  # Why it has no files here, though its author may have sent some.

    @property
    def label(self) -> str:
        """What tells it from another entry with its name."""
        return self.identifier or self.section

    def files(self) -> SentFiles:
        sent = SentFiles()
        for name, path in self.parts:
            sent.add(PurePosixPath(name), path)
        return sent

    def with_remark(self, remark: str) -> Entry:
        return replace(self, remark="; ".join(filter(None, (remark, self.remark))))


def exported_entries(
    folder: Path, paths: Sequence[Path], problems: Collection[str]
) -> tuple[list[Entry], list[Path]]:
    """Make entries of the paths that a course system named. Also give the other paths."""
    listed = gradescope_authors(folder)
    named = uploads_among([path.name for path in paths], problems)
    uploads: defaultdict[tuple[str, str], list[tuple[Upload, Path]]] = defaultdict(list)
    others = []
    for path in paths:
        if upload := listed.pop(path.name, None) or named.get(path.name):
            uploads[upload.author, upload.identifier].append((upload, path))
        elif attempts := vpl_attempts(path):
            uploads[path.name, ""] += attempts
        else:
            others.append(path)
    entries = [entry for own in uploads.values() for entry in attempts_to_judge(own)]
    absent = [Entry(upload.author, (), upload.identifier) for upload in listed.values()]
    return entries + absent, others


def attempts_to_judge(sent: Sequence[tuple[Upload, Path]]) -> Iterator[Entry]:
    """Give an author's last attempt, or all of them if their order is not known."""
    ranks = {upload.attempt: upload.rank for upload, _ in sent}
    is_ordered = len(ranks) == 1 or (all(ranks.values()) and len({*ranks.values()}) == len(ranks))
    for attempt in [max(ranks, key=ranks.__getitem__)] if is_ordered else ranks:
        own = [(upload, path) for upload, path in sent if upload.attempt == attempt]
        first, uses = own[0][0], Counter(upload.file for upload, _ in own)
        parts = []
        for upload, path in own:
            has_own_name = uses[upload.file] == 1 and (upload.file or path.is_dir())
            parts.append((upload.file if has_own_name else path.name, path))
        remarks = ["late"] if any(upload.is_late for upload, _ in own) else []
        if is_ordered and len(ranks) > 1:
            remarks.append(f"the last of {len(ranks)} attempts")
        name = first.author if is_ordered else f"{first.author}, {attempt}"
        lacking = {upload.file for upload, _ in sent if upload.file and is_ordered} - uses.keys()
        doubt = f"only an earlier attempt has {min(lacking)}" if lacking else ""
        yield Entry(name, tuple(parts), first.identifier, "; ".join(remarks), doubt)


def plain_entries(folder: Path, paths: Iterable[Path], languages: Languages) -> list[Entry]:
    """Make an entry of each source, folder and archive. ann.pdf and ann.py.txt go with ann.py."""
    works: list[Path] = []
    documents: defaultdict[str, list[tuple[str, Path]]] = defaultdict(list)
    for path in paths:
        if is_container(path) or (path.is_file() and languages.of_file(path)):
            works.append(path)
        else:
            inner = path.with_suffix("")
            owner = inner.stem if inner.suffix and languages.of_file(inner) else path.stem
            documents[owner].append((path.name, path))
    entries = []
    for name, path in name_all(works).items():
        name = stem_of(path) if name.endswith(".tar") else name
        work = ("" if path.is_dir() else path.name, path)
        entries.append(Entry(name, (work, *documents.pop(name, ()))))
    entries += (Entry(name, tuple(own)) for name, own in documents.items())
    if (folder / GRADESCOPE_LIST).exists():
        return [entry.with_remark(f"{GRADESCOPE_LIST} names no author for it") for entry in entries]
    return entries


def named_apart(entries: Sequence[Entry]) -> list[Entry]:
    """Sort the entries, and tell authors who share a name apart by their ids or sections."""
    uses = Counter(entry.name for entry in entries)
    sure_uses = Counter(entry.name for entry in entries if not entry.may_be_forged)
    named: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: (entry.may_be_forged, entry.label)):
        name = entry.name
        if (uses if entry.may_be_forged else sure_uses)[name] > 1 and entry.label:
            name += f" ({entry.label})"
        while name in named:
            name += "+"
        named[name] = replace(entry, name=name)
    return [named[name] for name in sorted(named, key=natural_key)]

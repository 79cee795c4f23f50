"""`--authors`: reading a class by patterns such as `{section}/{author}`, with no guess."""

from __future__ import annotations

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.building.table import Languages
from judge.discovery.submissions.course_systems import Upload, upload_named
from judge.discovery.submissions.entries import (
    Entry,
    attempts_to_judge,
    exported_entries,
    plain_entries,
)
from judge.discovery.submissions.files import candidates, opened, stem_of, without_wrapper
from judge.errors import JudgeError
from judge.user_patterns import UserPattern

WHOLE = "."  # All of the folder or the zip is one author's work.
AUTHOR, SECTION = "{author}", "{section}"
_FIELDS = dict.fromkeys(("author", "section", "attempt", "file"), ".+?")
_FIELDS["id"] = r"[^\W\d_]*\d[^\W_]*"
_TOKEN = re.compile(r"(\{\w*\}|\*)")
_HINT = (
    "Write the path to an author's work, as in '{section}/{author}'. It may also have {id},"
    " {attempt}, {file} and *."
)


class _Step:
    """The part of a pattern that is for one file's or folder's name."""

    def __init__(self, text: str) -> None:
        self.text = text
        pieces = _TOKEN.split(text)
        self.is_literal = len(pieces) == 1
        pieces[::2] = map(re.escape, pieces[::2])
        pieces[1::2] = (
            ".*" if token == "*" else f"(?P<{token[1:-1]}>{_FIELDS[token[1:-1]]})"
            for token in pieces[1::2]
        )
        self._pattern = UserPattern("".join(pieces), re.DOTALL, text)

    def fields_of(self, path: Path) -> dict[str, str] | None:
        """Match a name. A step that says nothing of the ending is matched without it."""
        has_ending = "." in self.text or "{file}" in self.text
        for name in (path.name, stem_of(path)) if has_ending else (stem_of(path),):
            if found := self._pattern.fullmatch(name):
                return found.groupdict()
        return None


class _Match(NamedTuple):
    trail: tuple[Path, ...]  # The class, and then the path that each step has matched.
    fields: Mapping[str, str] = {}
    sections: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # The folders that tell two authors with one name apart.


class AuthorPattern:
    def __init__(self, text: str) -> None:
        names = [name for name in text.split("/") if name not in ("", ".")]
        fields = [token[1:-1] for token in _TOKEN.findall(text) if token != "*"]
        if unknown := [field for field in fields if field not in _FIELDS]:
            fault = f"has the unknown field {{{unknown[0]}}}"
        elif "author" not in fields:
            fault = "has no {author}"
        elif any(fields.count(field) > 1 for field in fields if field != "section") or any(
            name.count(SECTION) > 1 for name in names
        ):
            fault = "has a field twice"
        elif text.startswith("/") or ".." in names:
            fault = "must start inside the folder or the zip"
        elif "**" in text:
            fault = "has **; write a * for each folder"
        else:
            steps = list(map(_Step, names))
            end = next(at for at, name in enumerate(names) if AUTHOR in name) + 1
            self.to_author, self.within = steps[:end], steps[end:]
            self.takes_whole_names = names[-1] == AUTHOR and {*fields} <= {"author", "section"}
            return
        raise JudgeError(f"--authors: '{text}' {fault}", hint=_HINT)


def entries_by(
    texts: Sequence[str], path: Path, top: Path, problems: Collection[str], languages: Languages
) -> tuple[list[Entry], list[str]]:
    """Read a class whose files are in `top`. Also list the paths that fit no pattern.

    A path belongs to the first pattern that it fits.
    """
    entries: list[Entry] = []
    misses: list[_Match] = []
    taken: set[Path] = set()
    for pattern in map(AuthorPattern, texts):
        found = _follow(_Match((path,)), top, pattern.to_author, misses)
        matches = [match for match in found if match.trail[-1] not in taken]
        taken.update(folder for match in matches for folder in match.trail)
        by_section = defaultdict(list)
        for match in matches:
            by_section[match.sections, match.label].append(match)
        for (sections, label), own in by_section.items():
            remark = f"in {'/'.join(sections)}" if sections else ""
            entries += (
                replace(entry.with_remark(remark), section="/".join(label))
                for entry in _entries(pattern, own, problems, languages)
            )
    trails = (miss.trail[1:] for miss in misses if miss.trail[-1] not in taken)
    return entries, list(dict.fromkeys("/".join(part.name for part in trail) for trail in trails))


def _follow(
    start: _Match, folder: Path | None, steps: Sequence[_Step], misses: list[_Match]
) -> Iterator[_Match]:
    """Match the steps in a folder. A miss is what stands where a field does, but leads nowhere."""
    step, *rest = steps
    paths = candidates(folder) if folder else []
    is_spelt_out = step.is_literal and any(step.fields_of(path) is not None for path in paths)
    if folder and not is_spelt_out:
        paths = candidates(without_wrapper(start.trail[-1], folder))
    if not paths or (step.is_literal and all(step.fields_of(path) is None for path in paths)):
        misses += [start] if len(start.trail) > 1 else []
    for path in paths:
        match = start._replace(trail=(*start.trail, path))
        if (fields := step.fields_of(path)) is None:
            misses += [] if step.is_literal else [match]
            continue
        section = (fields["section"],) if "section" in fields else ()
        label = section or ((stem_of(path),) if rest and not fields else ())
        match = _Match(
            match.trail, {**start.fields, **fields}, start.sections + section, start.label + label
        )
        yield from _follow(match, opened(path), rest, misses) if rest else [match]


def _entries(
    pattern: AuthorPattern, matches: list[_Match], problems: Collection[str], languages: Languages
) -> list[Entry]:
    """Make the entries of one section."""
    if pattern.takes_whole_names:
        paths = [match.trail[-1] for match in matches]
        entries, others = exported_entries(paths[0].parent, paths, problems)
        return entries + plain_entries(paths[0].parent, others, languages)
    uploads: defaultdict[tuple[str, str], list[tuple[Upload, Path]]] = defaultdict(list)
    for match in matches:
        path, works = match.trail[-1], [match]
        author = Upload(match.fields["author"], match.fields.get("id", ""))
        if pattern.to_author[-1].text == AUTHOR:
            author = upload_named(path.name, problems) or author
        if pattern.within:
            works = list(_follow(match, opened(path), pattern.within, []))
        own = uploads[author.author, author.identifier]
        for work in works:
            upload = author._replace(
                identifier=work.fields.get("id", author.identifier),
                file=work.fields.get("file", author.file),
                attempt=work.fields.get("attempt", author.attempt),
            )
            own.append((upload, work.trail[-1]))
    entries = [entry for own in uploads.values() if own for entry in attempts_to_judge(own)]
    absent = (author for author, own in uploads.items() if not own)
    obstacle = "nothing in it fits --authors"
    return entries + [Entry(name, (), number, obstacle=obstacle) for name, number in absent]


def option_for(folders: Iterable[Sequence[str]], then: str = "") -> str:
    """Write the options which say that the authors are in these folders, each given by steps."""
    deepest_first = sorted(dict.fromkeys(map(tuple, folders)), key=len, reverse=True)
    texts = ("/".join(filter(None, (*steps, AUTHOR, then))) for steps in deepest_first)
    return " ".join(f"--authors {shlex.quote(text)}" for text in texts)


def literal(name: str) -> str:
    """Write a step that matches a name, which may have a pattern's own signs in it."""
    return re.sub(r"[{}*]+", "*", name)

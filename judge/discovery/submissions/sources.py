"""The sources among the files that an author sent, and those of them that start a program."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from judge.building.table import Languages
from judge.discovery.submissions.files import SentFiles
from judge.formats.solution_folder import other_file
from judge.programs.entry_points import imported_names
from judge.programs.language import Language
from judge.programs.repository import Repository
from judge.programs.runnable import is_program, is_test

PROJECT_FILES = ("Cargo.toml", "go.mod")
_NOT_CODE = ("module-info.java", "package-info.java", "setup.py", "conftest.py")
_MOST_NAMED = 4
Name = PurePosixPath


class NothingToJudge(Exception):
    """The message says why."""


class Code(NamedTuple):
    path: Path
    language: Language


def sources_among(files: Mapping[Name, Path], languages: Languages) -> dict[Name, Code]:
    """Keep the sources. Tests and shell scripts count only if there is nothing else."""
    found = {
        name: Code(path, language)
        for name, path in files.items()
        if name.name not in _NOT_CODE and (language := languages.of_file(path))
        if language.extensions
    }
    found = {n: one for n, one in found.items() if not is_test(Path(n))} or found
    others = {name: one for name, one in found.items() if one.language.name != "shell"}
    return others if programs_among(others) else found


def programs_among(sources: Mapping[Name, Code]) -> list[Name]:
    """Find the sources that can start a program, and that no other one loads."""
    texts = Repository(Path("/"))
    starts = [name for name, one in sources.items() if is_program(*one, texts)]
    if len(starts) < 2:
        return starts
    loaded = {
        (word, one.language.family)
        for name, one in sources.items()
        if not one.language.compiler
        for word in imported_names(texts.text(one.path)) - {name.stem}
    }
    return [n for n in starts if (n.stem, sources[n].language.family) not in loaded] or starts


def why_no_source(sent: SentFiles, languages: Languages) -> str:
    if sent.faults:
        return sent.faults[0]
    for name, path in sent.by_name.items():
        ignored = other_file(path, languages, name.name)
        if ignored.intended_as and name.name not in _NOT_CODE:
            return f"{name.name}: {ignored.reason}"
    if sent.by_name:
        return f"there is no source in it, only {some_of(sent.by_name)}"
    return "it has only hidden files, libraries or build output" if sent.has_any else "it is empty"


def some_of(names: Collection[Name], uses: Counter[str] | None = None) -> str:
    """List a few names. One whose last part is not unique is given in full."""
    uses = uses or Counter(name.name for name in names)
    shown = [name.name if uses[name.name] == 1 else str(name) for name in names]
    more = f" and {len(shown) - _MOST_NAMED:,} more" if len(shown) > _MOST_NAMED else ""
    return ", ".join(shown[:_MOST_NAMED]) + more

"""What an author sent that the judge does not run, and that may be the real work."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.submissions.choice import Choice, says_problem
from judge.discovery.submissions.files import SentFiles
from judge.discovery.submissions.helpers import HEADERS
from judge.discovery.submissions.names import is_called, may_be_version
from judge.discovery.submissions.sources import Code, Name
from judge.formats.solution_folder import other_file
from judge.programs.entry_points import imported_names, source_text
from judge.programs.runnable import is_test


def what_is_left_out(
    sent: SentFiles,
    sources: Mapping[Name, Code],
    choice: Choice,
    problem: str,
    languages: Languages,
) -> Iterator[str]:
    """Say what is left out, if the chosen program is judged."""
    main, top = choice.main, choice.top
    yield from sent.faults
    is_named = says_problem(main, problem) or is_called(main.stem, "main")
    for name, path in sent.by_name.items():
        if name in sources or name.suffix in HEADERS:
            continue
        if languages.of_file(path):
            if is_test(Path(name)) and not is_named:
                yield f"{name} is taken for a test, and is not judged"
        elif not is_named or may_be_version(name.stem, problem):
            ignored = other_file(path, languages, name.name)
            if ignored.intended_as:
                yield f"{name} is not judged: {ignored.reason}"
    inside = {word for name in sources if name.is_relative_to(top) for word in _words(name)}
    missing = imported_names(source_text(sources[main].path)) - inside
    for name in sources:
        if not missing.isdisjoint(_words(name)):
            yield f"it may need {name}, which is outside {top}/"


def split_programs(files: Sequence[Path]) -> dict[Path, str]:
    """Doubt the loose sources that may be parts of one program, such as ann_main.py and ann_add.py.

    A course system that the judge does not know may have put its own words before each name.
    """
    words = {file: re.findall(r"[^\W_]+", file.stem) for file in files}
    by_ends = {(own[0], own[-1]): file for file, own in words.items() if len(own) > 1}
    starts = Counter(start for start, _ in by_ends)
    doubts = {}
    for file, own in words.items():
        if len(own) < 2 or starts[own[0]] < 2:
            continue
        text = source_text(file)
        # Java needs no import for a class beside it.
        used = set(re.findall(r"\w+", text)) if file.suffix == ".java" else imported_names(text)
        for name in sorted({name.rpartition("_")[2] for name in used} - {own[-1]}):
            if helper := by_ends.get((own[0], name)):
                doubts[file] = f"it may need {helper.name}, which is taken as another author's"
                doubts[helper] = f"it may be a part of {file.name}"
    return doubts


def _words(name: Name) -> tuple[str, ...]:
    return name.with_suffix("").parts

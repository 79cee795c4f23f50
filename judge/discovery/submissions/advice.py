"""Suggesting `--authors` for a repository whose authors are deep inside, as in year/week/member.

This looks at all entries together, so it only gives advice, and never decides a row.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.submissions.choice import Name, says_problem
from judge.discovery.submissions.entry_names import may_name_author, names_group, names_section
from judge.discovery.submissions.files import unpacked, without_wrapper
from judge.discovery.submissions.patterns import SECTION, WHOLE, literal, option_for
from judge.names.folders import own_files

_MANY_SOURCES = 10


def advice_by_names(path: Path, problems: Collection[str], languages: Languages) -> str:
    """Say what the places of the sources that are named for a problem suggest."""
    names = _sources(path, languages)
    named = [name for name in names if any(says_problem(name, p) for p in problems)]
    if len(named) == 1 and len(names) > _MANY_SOURCES:
        return (
            f"Only {named[0]} has the problem's name. If all of it is one author's work, or only"
            f" that file counts, give --authors '{WHOLE}'."
        )
    if not named or not (shared := Name(os.path.commonpath([n.parent for n in named])).parts):
        return ""
    folders = {name.parts[len(shared)] for name in named if len(name.parent.parts) > len(shared)}
    if sum(may_name_author(name, problems) for name in folders) < 2:
        return ""
    steps = [*map(literal, shared)]
    if all(names_group(name) or names_section(name) for name in folders):
        steps.append(SECTION)
    return f"If the authors are in {'/'.join(shared)}, give {option_for([steps])}."


def advice_for_folder(path: Path, problems: Collection[str], languages: Languages) -> str:
    """Say how to read a folder that is no single program. Without names, give an example."""
    if advice := advice_by_names(path, problems, languages):
        return advice
    names = _sources(path, languages)
    named = [name for name in names if any(says_problem(name, p) for p in problems)]
    usual = Counter(name.parent.parts[:-1] for name in named or names).most_common(1)
    example = option_for([[*map(literal, usual[0][0] if usual else ())]])
    return f"If it has several authors' work, say where their folders are, as in {example}"


def _sources(path: Path, languages: Languages) -> list[Name]:
    top = without_wrapper(path, path.resolve() if path.is_dir() else unpacked(path))
    files = (file for file in own_files(top) if os.path.isfile(file) and not file.is_symlink())
    return [Name(file.relative_to(top)) for file in files if languages.of_file(file)]

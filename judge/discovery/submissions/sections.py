"""Telling a folder of several authors, such as a section, from a folder of one author's work.

red/ann and red/bo have the same shape as ann/red and ann/blue, so often nothing can tell. Such a
folder is opened too, but marked as unsure: one row for all of it could hide an author who failed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.building.table import Languages
from judge.discovery.submissions.files import (
    candidates,
    is_export,
    is_holder,
    opened,
    stem_of,
    unwrapped,
)
from judge.discovery.submissions.holder import MOST_BESIDE_MAIN, Holder
from judge.discovery.submissions.names import names_group, names_section

_FEWEST_WITH_A_TASK = 3


class Section(NamedTuple):
    name: str
    folder: Path  # It has the entries.
    is_sure: bool


def sections_among(
    paths: Sequence[Path], problems: Collection[str], languages: Languages
) -> dict[Path, Section]:
    """Find the folders and archives that hold, or may hold, the work of several authors."""
    holders = [
        Holder(path, folder, problems, languages) for path in paths if (folder := opened(path))
    ]
    _forget_tasks(holders)
    sure = list(filter(_is_section, holders))
    if any(names_group(one.name) for one in sure):
        sure += [one for one in holders if one not in sure and _is_group_of_folders(one)]
    rest = [one for one in holders if one not in sure and _can_be_opened(one)]
    rest = [one for one in rest if not one.is_for_many_problems]
    crowded = list(filter(_is_crowded, rest))
    # An author with two stray programs is rare, but where half look like that, they are sections.
    is_usual = 2 * len(sure + crowded) >= len(paths)
    unsure = [
        one
        for one in rest
        if (is_usual and one.with_programs & one.members)
        or (names_group(one.name) and len(one.with_programs & one.members) > 1)
        or (one in crowded and len(one.member_folders_with_programs) > 1)
    ]
    return {one.path: Section(one.name, _entries_folder(one), True) for one in sure} | {
        one.path: Section(one.name, one.top, False) for one in unsure
    }


def _forget_tasks(holders: Sequence[Holder]) -> None:
    """Drop the members that many folders have. A class has more authors than tasks."""
    uses = Counter(name for one in holders for name in one.members)
    for one in holders:
        if not (names_section(one.name) or names_group(one.name) or one.is_work(one.name)):
            least = max(_FEWEST_WITH_A_TASK, len(one.members) + 1)
            one.members = {name for name in one.members if uses[name] < least}


def _is_section(holder: Holder) -> bool:
    if is_export(holder.top):
        return True
    if names_section(holder.name):
        folder = _entries_folder(holder)
        has_author = any(not holder.is_work(stem_of(one)) for one in candidates(folder))
        programs = holder.with_programs if folder == holder.top else set()
        return has_author and not (programs and programs.isdisjoint(holder.members))
    is_group = names_group(holder.name) and len(holder.member_folders_with_programs) > 1
    return is_group and _can_be_opened(holder)


def _is_group_of_folders(holder: Holder) -> bool:
    inside = candidates(_entries_folder(holder))
    are_authors = all(is_holder(one) and not holder.is_work(stem_of(one)) for one in inside)
    is_tied = len(inside) > 1 and holder.is_tied
    return names_group(holder.name) and bool(inside) and are_authors and not is_tied


def _can_be_opened(holder: Holder) -> bool:
    """Whether its parts can stand alone, and some of them may be authors."""
    has_parts = bool(holder.members) and len(set(map(stem_of, holder.inside))) > 1
    return has_parts and not holder.has_folder_for_a_problem and not holder.is_tied


def _is_crowded(holder: Holder) -> bool:
    """Whether it has several members, and no program that is plainly its own."""
    programs, folders = holder.with_programs, holder.folders & holder.members
    if len(programs & holder.members) > MOST_BESIDE_MAIN:
        return True
    has_several = len(programs) > 1 or (len(folders) > 1 and programs <= folders)
    return has_several and programs <= holder.members


def _entries_folder(section: Holder) -> Path:
    """Find the entries of a section. It may have only one, so not every folder is a wrapper."""
    if is_export(section.top):
        return section.top
    return unwrapped(section.folder, lambda name: name == section.name or section.is_work(name))

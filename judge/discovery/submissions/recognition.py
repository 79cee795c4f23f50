"""Telling the work of a class from a folder that is one solution."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import PurePosixPath

from judge import archive
from judge.building.table import Languages
from judge.discovery.submissions.choice import Code, programs_among, sources_among
from judge.discovery.submissions.files import SentFiles, is_export, is_holder, stem_of
from judge.discovery.submissions.helpers import needed_helpers
from judge.discovery.submissions.holder import MOST_BESIDE_MAIN, Holder
from judge.discovery.submissions.names import is_folder_of_a_program, names_aid, names_section
from judge.discovery.submissions.sections import sections_among
from judge.programs.entry_points import source_text
from judge.programs.named_files import without_comments

_SENT_INSTEAD_OF_CODE = (".ipynb", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".rar", ".7z")
_MOST_STRAYS = 2  # A solution's folder may also have a generator and a statement, say.


def is_collection(holder: Holder, languages: Languages) -> bool:
    folder, inside = holder.top, holder.inside
    if holder.has_project_file:
        return False
    named_sections = [path for path in inside if names_section(stem_of(path))]
    if is_export(folder) or sections_among(named_sections, (), languages):
        return True
    loose = sources_among({PurePosixPath(p.name): p for p in inside if p.is_file()}, languages)
    holders = [path for path in inside if is_holder(path) and not is_folder_of_a_program(path.name)]
    programs = _count_programs(loose)
    if languages.main_files(folder):
        is_large = programs + len(holders) > MOST_BESIDE_MAIN
        return is_large or len(_folders_with_programs(holder)) > _MOST_STRAYS
    if not loose and len(holders) <= MOST_BESIDE_MAIN and holder.names_another_parts_source:
        return False
    for path in holders:
        sent = SentFiles()
        sent.add(PurePosixPath("x"), path)
        sources, is_damaged = sources_among(sent.by_name, languages), sent.faults and path.is_file()
        # A folder with no source may be all that an author sent. One of helpers is not.
        programs += bool(_count_programs(sources) or is_damaged or not (sources or loose))
        if programs > 1:
            return True
    if not loose and _has_separate_folders(holder):
        return True
    is_lone_archive = programs == 1 and not loose and archive.is_archive(inside[0].name)
    return programs > 1 or is_lone_archive or len(_strays_in(holder)) > _MOST_STRAYS


def possible_authors(holder: Holder) -> list[str]:
    """Name the parts of a folder that is taken as one solution, if it may be a class."""
    # One author's `import ann.main` makes every main.py look like a helper, so each is asked alone.
    starts = {
        name.parts[0] for name, code in holder.sources.items() if programs_among({name: code})
    }
    if not holder.with_programs <= holder.members:  # What main.py imports is its helper.
        starts &= holder.folders
    with_programs = holder.with_programs | starts
    names = (with_programs & holder.members) | _strays_in(holder)
    names = {name for name in names if not names_aid(name)}
    has_second_program = len(holder.with_programs) > 1 and names & _folders_with_programs(holder)
    return sorted(names) if len(names) > 1 or has_second_program else []


def _strays_in(holder: Holder) -> set[str]:
    """Name the documents and the folders with programs that might be other authors' work."""
    sent = {stem_of(one) for one in holder.inside if one.suffix.lower() in _SENT_INSTEAD_OF_CODE}
    documents = (sent & holder.members) - holder.with_programs
    folders = _folders_with_programs(holder) if len(holder.with_programs) > 1 else set()
    return documents | folders


def _has_separate_folders(holder: Holder) -> bool:
    """Whether its sources are in several folders that may be authors', and that stand alone."""
    parts = {name.parts[0] for name in holder.sources}
    if len(parts) < 2 or not parts <= holder.members or holder.is_tied:
        return False
    if not holder.programs:
        return True
    main = holder.programs[0]
    language = holder.sources[main].language
    files = {name: code.path for name, code in holder.sources.items()}
    others = [name for name in files if name.parts[0] != main.parts[0]]
    return not (language.compiler and needed_helpers(language.family, main, others, files))


def _folders_with_programs(holder: Holder) -> set[str]:
    found = holder.member_folders_with_programs
    return found if found and not holder.is_tied else set()


def _count_programs(sources: Mapping[PurePosixPath, Code]) -> int:
    """Count the programs, with those that their authors have not written yet."""
    unwritten = [
        name
        for name, code in sources.items()
        if not name.stem.startswith("_") and not without_comments(source_text(code.path)).strip()
    ]
    return len({*programs_among(sources), *unwritten})

"""The problems that a command line means in a flat folder: by source, by name, or all."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.flat.folder import FlatFolder
from judge.discovery.flat.loader import UNPLACED, load_flat, settings_of, unowned_file
from judge.errors import JudgeError, Place, short_path
from judge.files import names_in
from judge.formats.loaded import IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.native.case_set import read_case_set
from judge.formats.native.loader import problem_from
from judge.formats.statements import example_places, hint_about_sources, read_own, why_no_examples
from judge.names.cases import is_label, numbered, series_of
from judge.names.sources import Purpose
from judge.programs.scan import scan

_MOST_FOLDERS_TRIED = 50
_MOST_NAMED = 6


def load_for_sources(
    paths: Sequence[Path], languages: Languages, as_one: bool
) -> list[LoadedProblem]:
    """Load the problems that these sources solve.

    With `as_one` they all solve one problem, and it need not have cases.
    """
    sources = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
    folders = _folders_of(sources, languages)

    def load(group: Sequence[Path], host: Path) -> LoadedProblem:
        folder = folders[host.parent]
        loaded = load_flat(folder, folder.problem_of(host), group, languages, is_named=True)
        # A guest finds these cases again only together with its host.
        has_guests = any(cases_of[path] != cases_of[host] for path in group if len(group) > 1)
        return replace(loaded, rerun_arguments=(short_path(host),) if has_guests else ())

    alone = {source: load([source], source) for source in sources}
    if as_one and len(sources) == 1:
        return [alone[sources[0]]]
    cases_of = {source: _case_places(loaded) for source, loaded in alone.items()}
    hosts = {cases: source for source, cases in reversed(cases_of.items()) if cases}
    if as_one or len(hosts) == 1:
        host = next((source for source in sources if cases_of[source]), sources[0])
        for guest in () if as_one else sources:
            if not cases_of[guest] and _is_other_problem(guest, host):
                raise no_cases(guest, folders[guest.parent], alone[guest])
        return [alone[host] if len(sources) == 1 else load(sources, host)]
    if lacking := [source for source in sources if not cases_of[source]]:
        raise no_cases(lacking[0], folders[lacking[0].parent], alone[lacking[0]])
    groups = defaultdict(list)
    for source, cases in cases_of.items():
        groups[cases].append(source)
    return [load(own, own[0]) if len(own) > 1 else alone[own[0]] for own in groups.values()]


def _case_places(loaded: LoadedProblem) -> tuple[Place | None, ...]:
    return tuple(case.place for case in loaded.problem.cases) or example_places(loaded)


def _folders_of(sources: Sequence[Path], languages: Languages) -> dict[Path, FlatFolder]:
    by_parent = defaultdict(list)
    for source in sources:
        by_parent[source.parent].append(source)
    return {parent: FlatFolder(parent, languages, own) for parent, own in by_parent.items()}


def load_settings(
    name: str,
    paths: Sequence[Path],
    other_cases: Path | None,
    languages: Languages,
    is_grading: bool,
) -> LoadedProblem | None:
    """Load the settings beside the first source that has some, for cases from elsewhere."""
    sources = [Path(os.path.abspath(path)) for path in paths]
    if not all(source.is_file() and languages.of_file(source) for source in sources):
        return None
    folders = _folders_of(sources, languages)
    problems = dict.fromkeys((f.parent, folders[f.parent].problem_of(f)) for f in sources)
    for parent, key in problems:
        found = settings_of(folders[parent], key, sources)
        is_apart = other_cases and not other_cases.resolve().is_relative_to(parent.resolve())
        if is_grading or is_apart or len(problems) > 1:  # An author must not state the rules.
            found.statements = []
            found.settings.pop("statement", None)
        if found.settings or found.statements:
            other = read_case_set([other_cases]) if other_cases else None
            loaded = problem_from(name, found, other, None, languages)
            secret = (other_cases.resolve(),) if other_cases and other_cases.is_dir() else ()
            return replace(loaded, problem=replace(loaded.problem, answer_folders=secret))
    return None


def has_own_cases(path: Path, languages: Languages) -> bool:
    source = Path(os.path.abspath(path))
    folder = FlatFolder(source.parent, languages, [source])
    return folder.has_named_cases(folder.sources[source].problem)


def load_by_name(name: str, languages: Languages) -> LoadedProblem | None:
    folder = FlatFolder(Path.cwd(), languages)
    if (key := name.lower()) not in folder.problems:
        return None
    return load_flat(folder, key, folder.solutions_of(key), languages, is_named=True)


def load_folder(path: Path, languages: Languages, needs_cases: bool = True) -> list[LoadedProblem]:
    """Load each problem in a folder that has cases. It is empty if no source is there."""
    folder = FlatFolder(Path(os.path.abspath(path)), languages)
    problems: list[LoadedProblem] = []
    without_cases: dict[Path, LoadedProblem] = {}
    for key in folder.problems or [""]:
        if sources := folder.solutions_of(key):
            loaded = load_flat(folder, key, sources, languages, is_named=False)
            if not needs_cases or _case_places(loaded):
                problems.append(loaded)
            else:
                without_cases |= dict.fromkeys(sources, loaded)
    if without_cases and not problems:
        first = next(iter(without_cases))
        if any(case.inputs for case in folder.anonymous_cases(folder.problem_of(first))):
            newest = short_path(max(without_cases, key=os.path.getmtime))
            hint = f"Name the source that they are for, as in: judge run {newest}"
            raise JudgeError("the names of the cases here do not say whose they are", hint=hint)
        raise no_cases(first, folder, without_cases[first])
    if problems:
        left_out = tuple(_left_out(folder, problems, set(without_cases)))
        problems[0] = replace(problems[0], ignored=problems[0].ignored + left_out)
    return problems


def folder_with_sources(languages: Languages) -> str | None:
    """Find a folder in the current one that has a solution in it."""
    names = (name for name in names_in(Path.cwd()) if name[0] not in "._" and os.path.isdir(name))
    for name in islice(names, _MOST_FOLDERS_TRIED):
        if any(
            source.solves
            for source in FlatFolder(Path(name).absolute(), languages).sources.values()
        ):
            return name
    return None


def no_cases(source: Path, folder: FlatFolder, loaded: LoadedProblem) -> JudgeError:
    first, name = numbered(source.stem, 1), source.stem
    hint = (
        f"It looks for files like {first}.in with {first}.out, and in test/, {name}/ and .cph/.\n"
        f"To paste the statement or a case, run: judge add {short_path(source)}"
    )
    if unused := [short_path(case.inputs[0]) for case in folder.unclaimed_cases if case.inputs]:
        listed = ", ".join(unused[:_MOST_NAMED])
        if len(unused) > _MOST_NAMED:
            listed += f" and {len(unused) - _MOST_NAMED:,} more"
        hint = f"These inputs may be for other problems, by their names: {listed}.\n{hint}"
    unread = [file for file in loaded.ignored if file.path in folder.generic_statements]
    unread += why_no_examples(reading := read_own(loaded))
    causes = (f"{short_path(file.path)} gives no case: {file.reason}." for file in unread)
    in_source = "" if reading.statement else hint_about_sources([source])
    hint = "\n".join(filter(None, [*causes, in_source, hint]))
    return JudgeError("the judge found no cases for it", Place(source), hint)


def _is_other_problem(guest: Path, host: Path) -> bool:
    """Whether a source is named like another problem of the contest, as `b` is beside `a`."""
    own, hosts = guest.stem.lower(), host.stem.lower()
    return is_label(own) and series_of(own) != series_of(hosts)


def _left_out(
    folder: FlatFolder, problems: Sequence[LoadedProblem], without_cases: Collection[Path]
) -> Iterator[IgnoredFile]:
    judged = {solution.path for loaded in problems for solution in loaded.problem.solutions}
    unjudged = {source: name for source, name in folder.sources.items() if source not in judged}
    texts = {source: _start_of(source) for source in unjudged}
    copies = Counter(texts.values())
    for source, name in unjudged.items():
        if not name.solves:
            yield IgnoredFile(source, "it is named like a tool")
        elif source not in without_cases and folder.is_helper(source):
            yield IgnoredFile(source, "it looks like a helper of the other sources")
        elif not texts[source] or copies[texts[source]] > 1:
            yield IgnoredFile(source, "it is empty, or a copy of a template")
        elif source in without_cases:
            step = f"Add a case with `judge add {short_path(source)}`, or name the sources to run."
            yield IgnoredFile(source, "no case is named after it", IntendedAs.SOLUTION, step)
        else:
            meant = IntendedAs.SOLUTION if name.purpose is Purpose.SOLUTION else None
            yield IgnoredFile(source, UNPLACED, meant, "Name it after its problem, as in a_v2.cpp.")
    reason = "it is not named after any source"
    for file in folder.unclaimed_case_files():
        yield IgnoredFile(file, reason, IntendedAs.CASE)
    taken = {case.place.path for loaded in problems for case in loaded.problem.cases if case.place}
    reported = {file.path for loaded in problems for file in loaded.ignored}
    for case in folder.unclaimed_cases:
        if (left := unowned_file(case, reason)).path not in taken and left.path not in reported:
            yield left


def _start_of(source: Path) -> str:
    return scan(source).text.strip() if os.access(source, os.R_OK) else source.name

"""Making a problem from some sources in a flat folder, and from the cases that are theirs."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from judge.building.table import Languages
from judge.discovery.flat import cph
from judge.discovery.flat.answers import pairs_from
from judge.discovery.flat.folder import FlatFolder
from judge.discovery.flat.new_cases import next_pair
from judge.errors import Place, short_path
from judge.formats.loaded import SAVED_CASES, Home, IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.native.case_set import CaseSet, read_case_set
from judge.formats.native.loader import problem_from
from judge.formats.native.pairs import NO_INPUT
from judge.formats.solution_folder import name_all
from judge.formats.statements import note_about
from judge.judging.checkers.builtin import TRIMMED, UNKNOWN
from judge.judging.checkers.registry import parse_checker
from judge.model.generation import GeneratorCall
from judge.model.problem import Case, Checker, Problem, Source
from judge.names.cases import CaseFiles, is_label, owners_of, series_of
from judge.names.sources import Purpose
from judge.programs.scan import scan
from judge.units import parse_bytes, parse_seconds

UNPLACED = "its name does not say which problem it solves"
_WHOSE_STATEMENT = (
    "this folder has several problems, so name it after its source, or give it with --statement"
)
_MOST_NAMED = 4
_STARTS_PROGRAMS = re.compile(r"subprocess|\bsystem\(|[pP]open\(")
_READS_AN_OUTPUT = re.compile(r"def check\(|testlib|argv|args|open\(|fstream")
_CPH_SETTINGS: dict[str, Callable[[str], object]] = {
    "time_limit": parse_seconds,
    "memory_limit": parse_bytes,
    "checker": partial(parse_checker, locate=Path),
}


def load_flat(
    folder: FlatFolder, key: str, sources: Sequence[Path], languages: Languages, is_named: bool
) -> LoadedProblem:
    """Load the problem `key`. `is_named` says that the user asked for it, and not for all."""
    files = folder.cases_of(key, is_named)
    ignored = list(_missed_cases(folder, key, set(files), is_named))
    found = _read_yaml(folder, key)
    found.statements = folder.statements_of(key)
    has_statement = found.statements or "statement" in found.settings
    unowned = () if has_statement else folder.generic_statements
    unused_statements = [IgnoredFile(file, _WHOSE_STATEMENT) for file in unowned]
    ignored += unused_statements
    named_in_yaml = {r["input_from"].path for r in found.records if "input_from" in r}
    files = [file for file in files if named_in_yaml.isdisjoint(map(Path.resolve, file.inputs))]
    solutions = dict.fromkeys((*folder.solutions_of(key), *sources))
    unused: list[IgnoredFile] = []
    found.pairs = pairs_from(folder, files, list(solutions), unused)
    found.ignored += [
        ignored_file for ignored_file in ignored if ignored_file.path.resolve() not in named_in_yaml
    ] + unused
    homeless = (file for file in folder.homeless if file not in solutions) if is_named else ()
    found.ignored += [IgnoredFile(file, UNPLACED) for file in homeless]
    cph_file = folder.cph_file(key)
    samples = _read_cph(cph_file, found) if cph_file else []
    _note_unnamed_tools(folder, key, solutions, found)
    title = folder.spelled(key)
    loaded = problem_from(title or folder.path.name, found, None, None, languages)
    paths, problem = name_all(list(sources)), loaded.problem
    checker = found.settings.get("checker", Checker(TRIMMED))  # CPH compares in that way.
    samples = [replace(case, limits=problem.limits, checker=checker) for case in samples]
    generator = folder.tool_for(key, Purpose.GENERATOR)
    problem = replace(
        problem,
        cases=(*samples, *problem.cases),
        solutions=tuple(loaded.outside_solution(name, path) for name, path in paths.items()),
        generator=problem.generator or (GeneratorCall(Source(generator)) if generator else None),
        answer_files=tuple(p.resolve() for p in (*problem.answer_files, cph_file) if p),
    )

    def reload() -> Problem:
        return load_flat(
            FlatFolder(folder.path, languages, sources), key, (), languages, True
        ).problem

    settings = folder.case_file(key) or (folder.path / f"{title}.yaml" if title else None)
    home = Home(
        folder.path, reload, title, partial(next_pair, folder, title, found.pairs), settings
    )
    return replace(
        loaded,
        problem=problem,
        home=home,
        notes=_notes(problem, found, unused, folder.unclaimed_cases if is_named else ()),
        statement_note=note_about(unused_statements),
        solution_paths={name: _as_argument(path) for name, path in paths.items()},
        brute_force=folder.tool_for(key, Purpose.BRUTE_FORCE),
    )


def settings_of(folder: FlatFolder, key: str, sources: Sequence[Path]) -> CaseSet:
    """Read a problem's settings, without its cases."""
    found = read_case_set(filter(None, [folder.case_file(key)]))
    if cph_file := folder.cph_file(key):
        _read_cph(cph_file, found)
    _note_unnamed_tools(folder, key, sources, found)
    found.records, found.statements = [], folder.statements_of(key)
    found.settings.pop("subtasks", None)
    return found


def _note_unnamed_tools(
    folder: FlatFolder, key: str, solutions: Collection[Path], found: CaseSet
) -> None:
    if "validator" not in found.settings and (file := _validator_function(folder, key)):
        found.settings["validator"] = Source(file)
    if "interactor" in found.settings:
        return
    if "checker" not in found.settings and (
        file := _unnamed_tool(folder, key, Purpose.CHECKER, solutions)
    ):
        found.settings["checker"] = Checker(UNKNOWN, (short_path(file),))
    if file := _unnamed_tool(folder, key, Purpose.INTERACTOR, solutions):
        reason, step = "no setting names it", "Name it with --interactor, or move it away."
        found.ignored.append(IgnoredFile(file.resolve(), reason, IntendedAs.VALIDATOR, step))


def _validator_function(folder: FlatFolder, key: str) -> Path | None:
    """Find a problem's `validate` function. How to call any other validator is not known."""
    file = folder.tool_for(key, Purpose.VALIDATOR)
    if not file or file.suffix != ".py" or not file.is_file():
        return None
    if folder.sources[file].is_generic and not folder.has_only(key):
        return None
    from judge.judging.validator_function import is_function

    return file if is_function(file.read_bytes()) else None


def _unnamed_tool(
    folder: FlatFolder, key: str, purpose: Purpose, solutions: Collection[Path]
) -> Path | None:
    """Find a checker or an interactor that may be this problem's, though no setting names it."""
    for file in folder.tools_for(key, purpose):
        if file in solutions or folder.is_script(file) or not file.is_file():
            continue
        code, is_generic = scan(file).text, folder.sources[file].is_generic
        # People also give the name `check` to a stress script, or to a quick experiment.
        is_tool = purpose.name.lower() in file.stem.lower() or _READS_AN_OUTPUT.search(code)
        is_anothers = is_generic and folder.is_named_in_settings(file)
        if is_tool and not is_anothers and not _STARTS_PROGRAMS.search(code):
            return file
    return None


def _missed_cases(
    folder: FlatFolder, key: str, taken: Collection[CaseFiles], is_named: bool
) -> Iterator[IgnoredFile]:
    """Report the cases that the problem does not get, though they may be meant for it."""
    for case, owner in folder.lost_cases(key):
        reason = f"it goes with the source named {owner}, and not with {key}"
        yield from (IgnoredFile(path, reason, IntendedAs.CASE) for path in case.inputs)
    for case in folder.unclaimed_cases if is_named else ():
        if case in taken or key not in folder.openers.get(case, [key]):
            continue
        if folder.has_only(key):
            yield unowned_file(case, "it is not named after any source")
        elif not is_label(series_of(case.label)):  # As `d1.in` is, before `d.cpp` is written.
            reason = (
                "this folder has several problems, and its name does not say which one it is for"
            )
            yield unowned_file(case, reason)


def unowned_file(case: CaseFiles, reason: str) -> IgnoredFile:
    meant = IntendedAs.CASE if case.is_promise else None
    if case.inputs:
        return IgnoredFile(case.inputs[0], reason, meant)
    return IgnoredFile(case.answers[0], NO_INPUT, meant)


def _read_yaml(folder: FlatFolder, key: str) -> CaseSet:
    """Read the problem's own YAML file, and its share of the cases that `stress` has saved."""
    saved = folder.path / SAVED_CASES
    found = read_case_set(
        path for path in (folder.case_file(key), saved) if path and path.is_file()
    )

    def is_own(name: str) -> bool:
        if owners := [own for own in owners_of(name.lower(), folder.claimants) if own != "stress"]:
            return owners[0] == key
        return folder.has_only(key) and "-stress-" not in name

    found.records = [
        record
        for record in found.records
        if record.node.place.path != saved or is_own(record.get("name", ""))
    ]
    return found


def _read_cph(file: Path, found: CaseSet) -> list[Case]:
    """Give CPH's cases, and add its limits to the settings that the user has not given."""
    draft = cph.read(file)
    found.warnings += [f"{short_path(file)}: {warning}" for warning in draft.warnings]
    for name, text in draft.all_settings.items():
        if (name, text) == ("checker", TRIMMED):  # That is only for CPH's own cases.
            continue
        found.settings.setdefault(name, _CPH_SETTINGS.get(name, str)(text))
    if draft.interactive:
        reason = "its problem is interactive, so its samples are dialogues"
        found.ignored.append(IgnoredFile(file, reason, IntendedAs.CASE))
        return []
    return [
        Case(f"cph-{number}", text, {None: answer} if answer else {}, place=Place(file))
        for number, (_, text, answer) in enumerate(draft.samples, start=1)
    ]


def _notes(
    problem: Problem, found: CaseSet, unused: Sequence[IgnoredFile], unowned: Sequence[CaseFiles]
) -> tuple[str, ...]:
    """Say which files were taken, and which ones the user may miss."""
    taken = [
        f"{short_path(pair.input)} with {pair.answers[0].name if pair.answers else 'no answer'}"
        for pair in found.pairs
    ]
    if len(taken) > _MOST_NAMED:
        taken[_MOST_NAMED - 1 :] = [f"{len(taken) - _MOST_NAMED + 1:,} more inputs"]
    inputs = {pair.input for pair in found.pairs}
    others = (case.place.path for case in problem.cases if case.place)
    for path in dict.fromkeys(path for path in others if path not in inputs):
        taken.append(
            f"{short_path(path.parent)}/" if path.suffix == cph.SUFFIX else short_path(path)
        )
    scratch = {path for case in unowned if case.is_scratch for path in case.inputs}
    unanswered = {pair.input.parent for pair in found.pairs if not pair.answers}
    missed = [ignored_file for ignored_file in unused if ignored_file.path.parent in unanswered]
    missed += [ignored_file for ignored_file in found.ignored if ignored_file.path in scratch]
    notes = dict.fromkeys(
        ignored_file.warning for ignored_file in missed if not ignored_file.intended_as
    )
    return (f"The cases are from {', '.join(taken)}.", *notes) if taken else ()


def _as_argument(path: Path) -> str:
    shown = short_path(path)
    return shown if "." in shown else f"./{shown}"

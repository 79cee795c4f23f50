"""Loading a problem that `judge.yaml` defines. `cases/NAME.yaml` adds to it, and wins."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.content import Bytes, RawFile, TextFile
from judge.errors import JudgeError, Place, short_path
from judge.formats.judge_yaml.answers import answers_in
from judge.formats.judge_yaml.cases import FoundInput, found_inputs, input_places
from judge.formats.judge_yaml.matching import JudgeYaml, Match
from judge.formats.judge_yaml.patterns import part_number
from judge.formats.loaded import IgnoredFile, IntendedAs, LoadedProblem
from judge.formats.native.case_format import SETTINGS, SOLUTION_SETTINGS
from judge.formats.native.case_set import CaseSet, read_case_set
from judge.formats.native.loader import problem_from
from judge.formats.recorded import missing_input
from judge.formats.registry import Location
from judge.formats.solution_folder import name_all
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Case, Role, Solution, Source
from judge.names.folders import natural_key
from judge.names.statements import is_generic_statement, named_after
from judge.programs.extensions import is_program_or_document
from judge.programs.manifest import Manifest
from judge.programs.scan import scan

PARTS_OF_A_DAY = 2
_MOST_DATA_FILES = 40
_LARGEST_DATA = 1 << 20


def load_from_judge_yaml(judge_yaml: JudgeYaml, at: Location) -> LoadedProblem:
    matches = judge_yaml.problems[at.name]
    own = read_case_set(at.paths)
    for match in matches:
        settings = match.entry.settings_for(match.fields, SETTINGS)
        own.settings = settings | own.settings
        own.setting_nodes = settings.nodes | own.setting_nodes
    has_parts = any({"day", "part"} & {*match.fields, *match.entry.settings} for match in matches)
    if has_parts and not own.settings.get("parts"):
        own.settings["parts"] = max(own.named_parts(), PARTS_OF_A_DAY)
    own.statements += [*at.statements, *(() if has_parts else _statements(judge_yaml, matches))]
    inputs = found_inputs(judge_yaml, matches)
    _add_cases(own, inputs, judge_yaml.root)
    if "day" in matches[0].fields and not (own.records or own.pairs or _has_input(matches)):
        # Its input is written in its source.
        place = matches[0].entry.node.place
        own.placed_cases.insert(0, Case("input", Bytes(), place=place, role=Role.PERSONAL))
    presumed = _add_solutions(own, judge_yaml, matches, inputs)
    other = read_case_set([at.other_cases]) if at.other_cases else None
    loaded = problem_from(
        at.name, own, other, at.solutions_folder, judge_yaml.languages, judge_yaml.root
    )
    folders = (path.resolve() for path in (*at.paths, at.other_cases) if path and path.is_dir())
    answers = (path.resolve() for found_input in inputs for path in found_input.answers.values())
    files = (*loaded.problem.answer_files, *answers)
    problem = replace(loaded.problem, answer_folders=tuple(folders), answer_files=files)
    opened = (
        _open_to_more_parts(solution, len(problem.parts)) if solution.path in presumed else solution
        for solution in problem.solutions
    )
    solutions = tuple(_with_borrowing_noted(solution, at.name, judge_yaml) for solution in opened)
    return replace(loaded, problem=replace(problem, solutions=solutions, in_layout=True))


def _statements(judge_yaml: JudgeYaml, matches: Sequence[Match]) -> list[Path]:
    """Find statements beside the solutions. In several folders, those may be several authors'."""
    folder, *others = {match.path.parent for match in matches}
    if others:
        return []
    own = filter(os.path.isfile, (file for match in matches for file in named_after(match.path)))
    names = () if judge_yaml.is_shared(folder) else judge_yaml.repository.listing(folder)
    return [*own, *(folder / name for name in names if is_generic_statement(name))]


def _with_borrowing_noted(solution: Solution, problem: str, judge_yaml: JudgeYaml) -> Solution:
    """Doubt a helper that was found in another problem's folder, though nothing points there.

    People copy a helper from day to day, so a lost one would be replaced in silence.
    """
    source = solution.source
    if not source.repository or (manifest := judge_yaml.languages.manifest(source)).project:
        return solution
    for helper in (file for file in manifest.code if file not in source.also_loads):
        above = reversed(judge_yaml.repository.folders_above(helper))
        folder = next((up for up in above if judge_yaml.is_only_for_others(up, problem)), None)
        if folder and not _leads_into(manifest, folder):
            text = (
                f"{short_path(source.path)} is given {short_path(helper)},"
                " which is in another problem's folder"
            )
            step = "Put its own file back, or name that one under `files` in judge.yaml."
            return replace(solution, gaps=(*solution.gaps, Gap(GapKind.DOUBTFUL_FILE, text, step)))
    return solution


def _leads_into(manifest: Manifest, folder: Path) -> bool:
    """Whether a program starts in a folder, or its code outside that folder names it."""
    name = re.escape(folder.name)
    written = re.compile(rf"""["'/]{name}["'/]""" if folder.name.isdigit() else rf"\b{name}\b")
    outside = (file for file in manifest.code if not file.is_relative_to(folder))
    return manifest.entry.is_relative_to(folder) or any(
        written.search(scan(file).text) for file in outside
    )


def _open_to_more_parts(solution: Solution, parts: int) -> Solution:
    """Let a file that is only presumed to be for part 1 be judged on the others that it prints."""
    lacks_function = solution.functions and "part2" not in solution.functions
    if solution.answer_pattern or lacks_function or solution.parts != (1,):
        return solution
    return replace(solution, parts=tuple(range(1, parts + 1)))


def _has_input(matches: Sequence[Match]) -> bool:
    return any(match.entry.inputs for match in matches)


def _add_cases(own: CaseSet, inputs: Sequence[FoundInput], root: Path) -> None:
    """Add the inputs as cases. One that a case file also names is left to that file."""
    named = {record["input_from"].path for record in own.records if "input_from" in record}
    named |= {pair.input for pair in own.pairs}
    taken = {record.get("name") for record in own.records} | {pair.name for pair in own.pairs}
    taken |= {str(number + 1) for number in range(len(own.records))}
    parts = own.settings.get("parts") or own.named_parts()
    for name, path, role, answers in inputs:
        if named and path.resolve() in named:
            continue
        taken.add(name := os.path.relpath(path, root) if name in taken else name)
        case = Case(name, TextFile(path), place=Place(path), role=role)
        if not os.path.isfile(path):
            own.placed_cases.append(replace(case, input=Bytes(), obstacle=missing_input(path)))
            continue
        try:
            case = replace(case, expected=answers_in(answers, parts))
        except JudgeError as error:
            file, reason = (error.place or Place(path)).path, f"{error.cause}. {error.hint}"
            own.ignored.append(IgnoredFile(file, reason, IntendedAs.CASE))
        own.placed_cases.append(case)


def _add_solutions(
    own: CaseSet, judge_yaml: JudgeYaml, matches: Sequence[Match], inputs: Sequence[FoundInput]
) -> set[Path]:
    """Add the solutions. It returns those whose part is only presumed."""
    presumed = set()
    by_path = {
        match.path: match
        for match in sorted(matches, key=lambda match: natural_key(str(match.path)))
    }
    settings = {
        match.path: match.entry.settings_for(match.fields, SOLUTION_SETTINGS) for match in matches
    }
    for path, match in list(by_path.items()):
        if "part" in match.fields:
            settings[path].setdefault("part", part_number(match.fields["part"]))
        if (part := settings[path].get("part", 0)) > own.settings.get("parts", part):
            reason = f"it would answer part {part}, which its problem does not have"
            step = "Give it a pattern without {part} in judge.yaml, or name it under `ignore`."
            own.ignored.append(IgnoredFile(path, reason, IntendedAs.SOLUTION, step))
            del by_path[path]
    parts = {(path.suffix, settings[path].get("part")) for path in by_path}
    for name, path in name_all(list(by_path)).items():
        match, record = by_path[path], settings[path]
        lacks_first = (path.suffix, 2) in parts and (path.suffix, 1) not in parts
        if lacks_first and "part" not in record:  # As `04.py` beside `04b.py`.
            record["part"] = 1
            presumed.add(path)
        program = record.pop("source", Source(path)).path
        places = input_places(judge_yaml, match)
        loads = [
            *_named_files(judge_yaml, match, program),
            *_data_files(judge_yaml, match, places, inputs),
        ]
        source = Source(program, repository=judge_yaml.root, also_loads=tuple(dict.fromkeys(loads)))
        solution = Solution(
            name, source, is_one_of_a_set="part" in record, input_places=places, origin=path
        )
        own.placed_solutions[name] = solution, record
    return presumed


def _named_files(judge_yaml: JudgeYaml, match: Match, program: Path) -> Iterator[Path]:
    if program != match.path:
        yield from judge_yaml.repository.under(match.path) if match.path.is_dir() else [match.path]
    for pattern in match.entry.files:
        for path, _ in pattern.matches(judge_yaml.repository, match.fields):
            yield from judge_yaml.repository.under(path) if path.is_dir() else [path]


def _data_files(
    judge_yaml: JudgeYaml, match: Match, places: Sequence[Path], inputs: Sequence[FoundInput]
) -> list[Path]:
    """List the data that belongs to this problem alone. A script may check itself on that."""
    if not places:
        return []
    repository = judge_yaml.repository
    files = [found_input.path for found_input in inputs if found_input.role is Role.EXAMPLE]
    own = [up for up in repository.folders_above(match.path) if not judge_yaml.is_shared(up)]
    files += repository.under(own[-1]) if own else []
    for place in places:
        names = (name for name in repository.listing(place.parent) if name.startswith(place.stem))
        files += [place.parent / n for n in names if not n[len(place.stem) :][:1].isdigit()]
    return [file for file in files if _is_data(file, judge_yaml)][:_MOST_DATA_FILES]


def _is_data(file: Path, judge_yaml: JudgeYaml) -> bool:
    is_readable = os.path.isfile(file) and os.access(file, os.R_OK)
    if not is_readable or is_program_or_document(file.name) or judge_yaml.languages.of_file(file):
        return False
    return os.path.getsize(file) <= _LARGEST_DATA and b"\0" not in RawFile(file).head(512)

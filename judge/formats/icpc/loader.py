"""A package as the same `Problem` that YAML gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.files import names_in
from judge.formats.icpc.data import DataReader
from judge.formats.icpc.folder import Package, opened, unsupported
from judge.formats.icpc.groups import (
    graded_groups,
    has_custom_grader,
    note_unused_scores,
    read_groups,
)
from judge.formats.icpc.metadata import Metadata, read_metadata
from judge.formats.icpc.programs import Programs
from judge.formats.icpc.submissions import read_submissions
from judge.formats.icpc.unchecked import note_ungenerated_cases, note_unread_folders
from judge.formats.loaded import IntendedAs, LoadedProblem
from judge.formats.native.case_set import read_case_set
from judge.formats.solution_folder import discover
from judge.judging.checkers import icpc_default
from judge.model.gaps import Gap
from judge.model.problem import Case, Checker, Problem, TimeLimitRules, Validator
from judge.model.scoring import Group
from judge.names.statements import PACKAGE_FOLDERS, package_statement
from judge.programs.scan import looks_like_code


def load_package(
    path: Path, solutions_folder: Path | None, languages: Languages, other_cases: Path | None
) -> LoadedProblem:
    """Load a package. The solutions in `solutions_folder` are judged beside its submissions."""
    loaded = _load(path, languages)
    if other_cases:
        loaded = _with_other_cases(loaded, other_cases)
    if solutions_folder is None:
        return loaded
    ignored = list(loaded.ignored)
    found = discover(solutions_folder, languages, ignored)
    added = [loaded.outside_solution(name, file) for name, file in found.items()]
    problem = replace(loaded.problem, solutions=(*loaded.problem.solutions, *added))
    return replace(loaded, problem=problem, ignored=tuple(ignored))


def _with_other_cases(loaded: LoadedProblem, path: Path) -> LoadedProblem:
    problem, other = loaded.problem, read_case_set([path])
    for key, node in other.setting_nodes.items():
        other.warnings.append(f"{node.place}: '{key}' is ignored, since the package decides it")
    still_ignored = (
        ignored_file
        for ignored_file in loaded.ignored
        if ignored_file.intended_as is not IntendedAs.CASE
    )
    return replace(
        loaded,
        problem=replace(problem, answer_files=(*problem.answer_files, *other.answer_files())),
        other_cases=tuple(map(problem.completed, other.cases(0, problem.limits, problem.checker))),
        warnings=(*loaded.warnings, *other.warnings),
        gaps=(*loaded.gaps, *other.gaps()),
        ignored=(*still_ignored, *other.ignored),
    )


def _load(path: Path, languages: Languages) -> LoadedProblem:
    package = Package(opened(path))
    metadata = read_metadata(package)
    programs = Programs(package, metadata, languages)
    checker = _checker(package, metadata, programs)
    validators, unrun = _validators(
        package, programs, "input_validators", "input_format_validators"
    )
    answer_validators, unrun_on_answers = _validators(package, programs, "answer_validators")
    package.gaps += unrun
    package.strays += unrun_on_answers
    problem = Problem(
        name=path.resolve().name if path.is_dir() else path.stem,
        title=metadata.title,
        limits=metadata.limits,
        checker=Checker() if metadata.interactive else checker,
        interactor=checker if metadata.interactive else None,
        passes=metadata.passes,
        validators=tuple(validators.values()),
        statement=_statement(package),
    )
    reader = DataReader(package, problem, validators, answer_validators)
    data = reader.read()
    groups: list[Group] = []
    cases = list(data.cases())
    if secret_cases := sum(case.name.startswith("secret/") for case in cases):
        note_ungenerated_cases(package, secret_cases)
    else:
        generated = (package.root / "generators").is_dir()
        step = "Run the package's generators." if generated else "Put the secret cases there."
        reason = "it has no cases, so only the samples are judged"
        package.miss(package.root / "data/secret", reason, IntendedAs.CASE, step)
    if has_custom_grader(data):
        package.unsupported(package.root, "its custom grader is not run, so there are no scores")
    if metadata.scoring:
        groups, cases = read_groups(package, data, metadata.minimises)
    else:
        note_unused_scores(package, data)
    submissions = read_submissions(package, metadata, programs, data, groups)
    note_unread_folders(package, languages)
    rules = (rule for solution in submissions.solutions for rule in solution.expectations)
    needs_grades = any(rule.grade or rule.until_break for rule in rules)
    # A validator that the judge cannot run may be the one that rejects a file.
    lacks_validator = unrun or unrun_on_answers
    answers = [
        answer.path
        for case in cases
        for answer in case.expected.values()
        if isinstance(answer, RawFile)
    ]
    if path.is_file():
        answers.append(path.resolve())
    problem = replace(
        problem,
        cases=tuple(cases),
        validators=tuple(_with_usual_arguments(own, cases) for own in problem.validators),
        solutions=tuple(submissions.solutions),
        groups=tuple(groups),
        grading=tuple(graded_groups(data, metadata.minimises)) if needs_grades else (),
        validator_tests=tuple(
            test for test in reader.tests if test.is_valid or not lacks_validator
        ),
        time_limit_rules=TimeLimitRules(
            explicit=metadata.explicit_limit,
            accepted_factor=metadata.accepted_factor,
            too_slow_factor=metadata.too_slow_factor,
            resolution=metadata.resolution,
            strict=metadata.strict_margins,
            lower=tuple(submissions.lower),
            upper=tuple(submissions.upper),
        ),
        checker_sees_solution=bool(checker.sources) and not package.legacy,
        answer_folders=((package.root / "data").resolve(),),
        answer_files=tuple(answers),
    )
    return LoadedProblem(
        problem,
        programs.submission,
        read_only_folder=package.root,
        warnings=tuple(dict.fromkeys(package.warnings)),
        gaps=tuple(dict.fromkeys(package.gaps)),
        strays=tuple(dict.fromkeys(package.strays)),
        ignored=tuple(dict.fromkeys(package.ignored)),
    )


def _statement(package: Package) -> Path | None:
    folders = (package.root / folder for folder in PACKAGE_FOLDERS)
    found = package_statement(folder / name for folder in folders for name in names_in(folder))
    return found if found and found.resolve().is_relative_to(package.root.resolve()) else None


def _checker(package: Package, metadata: Metadata, programs: Programs) -> Checker:
    several, path = package.root / "output_validators", package.root / "output_validator"
    paths = (
        package.entries(several) or [package.inside(path)]
        if path.is_dir()
        else package.entries(several)
    )
    if path.is_dir() and paths != [path]:
        package.miss(path, f"{several.name} is used in its place", IntendedAs.VALIDATOR)
    if metadata.custom_validator is False and paths:
        what = "it is not used, since problem.yaml does not say `validation: custom`"
        if metadata.names_validation:  # BAPCtools's template had one beside `validation: default`.
            package.warn(paths[0], what)
        else:
            package.doubt(paths[0], what, "Write that there, or else `validation: default`.")
        paths = []
    if not paths and (metadata.custom_validator or metadata.interactive or metadata.passes > 1):
        raise JudgeError(
            "this kind of problem needs an output validator, and has none", Place(package.root)
        )
    if len(paths) > 1 and metadata.interactive:
        raise JudgeError("an interactive problem has one output validator", Place(several))
    kind, sources = "icpc" if paths else icpc_default.NAME, tuple(map(programs.tool, paths))
    return Checker(kind, metadata.validator_flags, sources, metadata.validation_seconds)


def _with_usual_arguments(validator: Validator, cases: Sequence[Case]) -> Validator:
    """The last group is usually the one with no further constraints."""
    arguments = cases[-1].validator_arguments if cases else {}
    return replace(validator, usual_arguments=arguments.get(validator.source.path, ()))


def _validators(
    package: Package, programs: Programs, *folders: str
) -> tuple[dict[str, Validator], list[Gap]]:
    """Find the validators by name, and a gap for each that cannot be run."""
    validators, gaps = {}, []
    for path in (path for folder in folders for path in package.entries(package.root / folder)):
        source = programs.tool(path)
        is_program = path.is_dir() or source.language != "unknown" or looks_like_code(path)
        if programs.can_run(source):
            # Checktestdata is not a program of the format, and exits with 0 for a valid input.
            status = 0 if path.suffix == ".ctd" else 42
            files = programs.files_of(source)
            validators[path.name] = Validator(source, status, files, optional=True)
        elif is_program or path.suffix == ".viva":
            gaps.append(unsupported(path, "validators in this language are not supported"))
        else:
            package.miss(path, "it is not source code in any known language", None)
    return validators, gaps

"""A package as the same `Problem` that YAML gives."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from judge.checkers import icpc_default
from judge.content import RawFile
from judge.errors import JudgeError, Place
from judge.formats.discovery import discover
from judge.formats.icpc.data import DataReader
from judge.formats.icpc.folder import Package, opened
from judge.formats.icpc.groups import read_groups
from judge.formats.icpc.metadata import Metadata, read_metadata
from judge.formats.icpc.programs import Programs
from judge.formats.icpc.submissions import read_submissions
from judge.formats.loaded import IntendedAs, LoadedProblem
from judge.formats.native.case_set import read_case_set
from judge.languages.table import Languages
from judge.model.problem import Checker, Problem, TimeLimitRules, Validator
from judge.model.scoring import Group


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
    still_ignored = (one for one in loaded.ignored if one.intended_as is not IntendedAs.CASE)
    return replace(
        loaded,
        problem=replace(problem, answer_files=(*problem.answer_files, *other.answer_files())),
        other_cases=tuple(map(problem.completed, other.cases(0, problem.limits, problem.checker))),
        warnings=(*loaded.warnings, *other.warnings),
        ignored=(*still_ignored, *other.ignored),
    )


def _load(path: Path, languages: Languages) -> LoadedProblem:
    package = Package(opened(path))
    metadata = read_metadata(package)
    programs = Programs(package, languages)
    checker, validators = _checker(package, metadata, programs), _validators(package, programs)
    problem = Problem(
        name=path.resolve().name if path.is_dir() else path.stem,
        title=metadata.title,
        limits=metadata.limits,
        checker=Checker() if metadata.interactive else checker,
        interactor=checker if metadata.interactive else None,
        passes=metadata.passes,
        validators=tuple(validators.values()),
    )
    data = DataReader(package, problem, list(validators)).read()
    groups: list[Group] = []
    cases = list(data.cases())
    if not any(case.name.startswith("secret/") for case in cases):
        generated = (package.root / "generators").is_dir()
        advice = ". Run the package's generators first" if generated else ""
        reason = f"it has no cases, so only the samples are judged{advice}"
        package.miss(package.root / "data/secret", reason, IntendedAs.CASE)
    if metadata.scoring:
        groups, cases = read_groups(package, data, metadata.minimises)
    submissions = read_submissions(package, metadata, programs, cases, groups)
    if (package.root / "static_validator").exists():
        reason = "static validators are not supported"
        package.miss(package.root / "static_validator", reason, IntendedAs.VALIDATOR)
    if metadata.languages != ("all",):
        package.warn(package.root / "problem.yaml", "the restriction on languages is not enforced")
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
        solutions=tuple(submissions.solutions),
        groups=tuple(groups),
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
        ignored=tuple(dict.fromkeys(package.ignored)),
    )


def _checker(package: Package, metadata: Metadata, programs: Programs) -> Checker:
    several, one = package.root / "output_validators", package.root / "output_validator"
    paths = (
        package.entries(several) or [package.inside(one)]
        if one.is_dir()
        else package.entries(several)
    )
    if metadata.custom_validator is False and paths:
        package.warn(
            paths[0], "it is not used, since problem.yaml does not say `validation: custom`"
        )
        paths = []
    if not paths and (metadata.custom_validator or metadata.interactive or metadata.passes > 1):
        raise JudgeError(
            "this kind of problem needs an output validator, and has none", Place(package.root)
        )
    if len(paths) > 1 and metadata.interactive:
        raise JudgeError("an interactive problem has one output validator", Place(several))
    kind, sources = "icpc" if paths else icpc_default.NAME, tuple(map(programs.tool, paths))
    return Checker(kind, metadata.validator_flags, sources, metadata.validation_seconds)


def _validators(package: Package, programs: Programs) -> dict[str, Validator]:
    validators = {}
    for folder in ("input_validators", "input_format_validators"):
        for path in package.entries(package.root / folder):
            source = programs.tool(path)
            if programs.can_run(source):
                # Checktestdata is not a program of the format, and exits with 0 for a valid input.
                status = 0 if path.suffix == ".ctd" else 42
                files = programs.files_of(source)
                validators[path.name] = Validator(source, status, files, optional=True)
            elif path.suffix == ".viva" or path.is_dir() or source.language != "unknown":
                reason = "validators in this language are not supported"
                package.miss(path, reason, IntendedAs.VALIDATOR)
            else:
                package.miss(path, "it is not source code in any known language", None)
    return validators

"""Turning the entries of a collection into solutions. Every entry becomes one."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.discovery.submissions.choice import (
    Name,
    NothingToJudge,
    UnclearChoice,
    says_another_problem,
    says_problem,
)
from judge.discovery.submissions.entries import Entry
from judge.discovery.submissions.entry_names import is_called
from judge.discovery.submissions.program import program_in
from judge.errors import JudgeError
from judge.formats.loaded import LoadedProblem
from judge.model.problem import Solution, Source, Submission
from judge.names.folders import CASE_FOLDERS
from judge.programs.scan import scan
from judge.programs.scan.python import is_python2

_READS_ARGUMENTS = r"\b(?:argv|args|ARGV)\s*\[\s*\d|\b(?:argparse|os\.Args|env::args|getArgs)\b"


def solutions_from(
    collection: str,
    entries: Sequence[Entry],
    problem: LoadedProblem,
    problems: Sequence[str],
    known_problems: Collection[str],
    languages: Languages,
) -> Iterator[Solution]:
    """`collection` is the path as the user wrote it.

    `problems` are all that are judged now, and `known_problems` are all that the project has.
    """
    name = "" if has_no_name(problem) else problem.problem.name
    statement = problem.problem.statement and problem.problem.statement.resolve()
    is_document = statement and not languages.of_file(statement)
    for entry in entries:
        if is_document and [path for _, path in entry.parts] == [statement]:
            continue
        submission = Submission(collection, entry.identifier, entry.remark)
        try:
            if entry.obstacle:
                raise NothingToJudge(entry.obstacle)
            found = program_in(entry.files(), name, problems, languages)
            solution = problem.outside_solution(entry.name, found.path, found.entry, found.language)
            remark = "; ".join(filter(None, (entry.remark, found.remark)))
            doubt = found.doubt or entry.doubt or _python_doubt(solution.source, languages)
            if _is_for_another(found.name, name, known_problems, entry):
                doubt = f"{found.name} may be for another problem"
            elsewhere = _may_take_input_elsewhere(solution, languages)
            submission = replace(submission, remark=remark, doubt=doubt, may_read_files=elsewhere)
            yield replace(solution, submission=submission)
        except Exception as error:  # Whatever one entry holds, the others are still judged.
            doubt = str(error) if isinstance(error, UnclearChoice) else ""
            submission = replace(submission, obstacle=_cause(error), doubt=doubt)
            yield Solution(entry.name, Source(Path(collection).absolute()), submission=submission)


def has_file_named(entries: Sequence[Entry], problems: Sequence[str]) -> bool:
    names = (name for entry in entries for name in entry.files().by_name)
    return any(says_problem(name, problem) for name in names for problem in problems)


def has_no_name(problem: LoadedProblem) -> bool:
    """Whether it is only called after its cases, as with `--cases tests/`."""
    return problem.other_cases is not None and problem.problem.name.lower() in CASE_FOLDERS


def _is_for_another(name: Name, problem: str, known: Collection[str], entry: Entry) -> bool:
    if says_problem(name, problem):
        return False
    parts = (entry.name, *name.parent.parts, name.stem)
    if any(is_called(part, other) for other in known if other != problem for part in parts):
        return True
    is_authors_number = name.stem == entry.name and name.stem.isdigit()
    return says_another_problem(name, problem) and not is_authors_number


def _may_take_input_elsewhere(solution: Solution, languages: Languages) -> bool:
    code = languages.manifest(solution.source).code
    return solution.file_usage.may_open_files or any(scan(f).has(_READS_ARGUMENTS) for f in code)


def _python_doubt(source: Source, languages: Languages) -> str:
    manifest = languages.manifest(source)
    if manifest.language.python and is_python2(RawFile(manifest.entry).read()):
        return (
            "it looks like Python 2, but ran as Python 3. To allow it, add #!/usr/bin/env python2"
        )
    return ""


def _cause(error: Exception) -> str:
    if isinstance(error, NothingToJudge):
        return str(error)
    if isinstance(error, JudgeError):
        return f"{error.place.path.name}: {error.cause}" if error.place else error.cause
    if isinstance(error, (RecursionError, MemoryError)):
        return "the judge cannot read it: it is nested too deeply"
    detail = error.strerror if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
    return f"the judge cannot read it: {detail}"

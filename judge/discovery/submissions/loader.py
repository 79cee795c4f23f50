"""Turning the entries of a collection into solutions. Every entry becomes one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.building.table import Languages
from judge.content import RawFile
from judge.discovery.submissions.choice import Name, NothingToJudge, says_problem
from judge.discovery.submissions.entries import Entry
from judge.discovery.submissions.entry_names import numbers_another_problem
from judge.discovery.submissions.program import program_in
from judge.errors import JudgeError
from judge.formats.loaded import LoadedProblem
from judge.model.problem import Solution, Source, Submission
from judge.programs.scan.python import is_python2


def solutions_from(
    collection: str,
    entries: Sequence[Entry],
    problem: LoadedProblem,
    problems: Sequence[str],
    languages: Languages,
) -> Iterator[Solution]:
    """`collection` is the path as the user wrote it. `problems` are all that are judged now."""
    name = problem.problem.name
    statement = problem.problem.statement and problem.problem.statement.resolve()
    for entry in entries:
        if statement and [path for _, path in entry.parts] == [statement]:
            continue
        submission = Submission(collection, entry.identifier, entry.remark)
        try:
            if entry.obstacle:
                raise NothingToJudge(entry.obstacle)
            found = program_in(entry.files(), name, problems, languages)
            solution = problem.outside_solution(entry.name, found.path, found.entry, found.language)
            remark = "; ".join(filter(None, (entry.remark, found.remark)))
            doubt = found.doubt or entry.doubt or _python_doubt(solution.source, languages)
            if _is_for_another(found.name, name, entry):
                doubt = f"{found.name.name} may be for another problem"
            submission = replace(submission, remark=remark, doubt=doubt)
            yield replace(solution, submission=submission)
        except Exception as error:  # Whatever one entry holds, the others are still judged.
            submission = replace(submission, obstacle=_cause(error))
            yield Solution(entry.name, Source(Path(collection).absolute()), submission=submission)


def has_file_named(entries: Sequence[Entry], problems: Sequence[str]) -> bool:
    names = (name for entry in entries for name in entry.files().by_name)
    return any(says_problem(name, problem) for name in names for problem in problems)


def _is_for_another(name: Name, problem: str, entry: Entry) -> bool:
    is_authors_number = name.stem == entry.name and name.stem.isdigit()
    is_numbered = numbers_another_problem(name.stem, problem) and not is_authors_number
    return is_numbered and not says_problem(name, problem)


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

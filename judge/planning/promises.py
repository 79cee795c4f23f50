"""What the user's files promise of one problem, taken stock of before anything runs.

Each promise becomes a run to make, or a gap. `model/account` then holds the results against them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from judge.formats.loaded import LoadedProblem
from judge.formats.odd_files import with_files_checked
from judge.judging.checkers.builtin import UNKNOWN
from judge.judging.checkers.registry import doubt_about
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Case, Part, Role
from judge.planning.selection import Selection

_MOST_IGNORED = 10


def with_promised_runs(selection: Selection) -> Selection:
    """Add the runs that no known answer asks for, and stop those whose files are not real."""
    cases, gaps = with_files_checked(selection.cases)
    opened = tuple(_with_open_parts(case, selection) for case in cases)
    return replace(selection, cases=opened, gaps=(*selection.gaps, *gaps))


def _with_open_parts(case: Case, selection: Selection) -> Case:
    """Run a person's own input in every part, also in one for which nothing was recorded."""
    if case.role is not Role.PERSONAL or not case.is_checked or case.obstacle:
        return case
    known = case.parts_among(selection.parts)
    open_parts: dict[Part, dict[str, str]] = {
        part: {}
        for part in selection.parts
        if part not in known
        and any(not own.reason_to_skip(case, part) for own in selection.solutions_for(part))
    }
    return replace(case, output_digests={**case.output_digests, **open_parts})


def asks_for_answers(selection: Selection) -> bool:
    """Whether only a person's own input lacks answers, and examples check each such part."""
    answered = {part for case in selection.cases for part in case.expected}
    lacking = [
        (case.role, part)
        for case in selection.cases
        for part in case.parts_among(selection.parts)
        if part not in case.expected and not case.output_digests.get(part)
    ]
    return bool(lacking) and all(
        role is Role.PERSONAL and part in answered for role, part in lacking
    )


def gaps_of_files(selection: Selection) -> Iterator[Gap]:
    yield from (gap for solution in selection.solutions for gap in solution.gaps)
    missed = [file for file in selection.ignored if file.intended_as]
    tools = {source.path for source in selection.problem.tools()} if missed else ()
    ignored = [file.gap for file in missed if file.path not in tools]
    yield from ignored[:_MOST_IGNORED]
    if (more := len(ignored) - _MOST_IGNORED) > 0:
        text = f"{more:,} more files are ignored; `judge list` shows them"
        yield Gap(GapKind.IGNORED_FILE, text, ignored[0].step, label="ignored", number=more)
    own_checkers = {id(case.checker): case.checker for case in selection.cases}.values()
    for doubt in filter(None, map(doubt_about, (selection.problem.checker, *own_checkers))):
        yield Gap(GapKind.LOOSE_CHECKER, doubt, "Correct the tolerance.")
    for checker in (checker for checker in own_checkers if checker.kind == UNKNOWN):
        text = f"the checker {checker.arguments[0]} is not used: no setting says how to call it"
        step = "Name it with --checker or `checker:`. If it is not needed, name `lines` there."
        yield Gap(GapKind.IGNORED_FILE, text, step, label="ignored")


def gaps_of_solutions(selection: Selection, loaded: LoadedProblem) -> Iterator[Gap]:
    """Find the answers and declarations that have no solution, when all solutions are chosen."""
    name, kind = selection.name, GapKind.MISSING_SOLUTION
    if not selection.solutions:
        yield Gap(kind, f"{name} has no solutions", "Add one, or name one with -s.")
        return
    for part in (part for part in selection.parts if not selection.solutions_for(part)):
        if any(part in case.expected or part in case.output_digests for case in selection.cases):
            text = f"{name} has an answer to part {part}, but no solution for that part"
            yield Gap(kind, text, "Put the solution back, or remove that answer.")
    for written, place in loaded.spare_settings.items():
        files = list(place.path.parent.iterdir())
        if not any(written in (file.name, file.stem) for file in files):
            text = f"{place}: there are settings for '{written}', but no solution has that name"
            yield Gap(kind, text, "Put the solution back, or remove its settings.")

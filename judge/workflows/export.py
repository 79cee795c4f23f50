"""`judge export`: a problem's cases as `.in` and `.ans` files."""

from __future__ import annotations

import os
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.content import Bytes, Content, RawFile
from judge.errors import JudgeError, Place
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.execution.time_limit import with_time_limit
from judge.files import write_atomically
from judge.judging.checkers.streams import identical
from judge.model.problem import Case, Part
from judge.planning.plan import JudgedRow, Plan
from judge.planning.selection import Selection
from judge.reports.text import names_within

Answers = dict[Part, Content]
_LONGEST_NAME_BYTES = 200  # Most file systems allow 255, and a number and a suffix may follow.


class Exported(NamedTuple):
    inputs: int
    answers: int


def export(runner: Runner, selection: Selection, folder: Path, overwrite: bool) -> Exported:
    """Write the cases. Nothing is written unless all of them are valid, and can be written."""
    session, problem = runner.session, selection.problem
    if any(folder.resolve().is_relative_to(own) for own in problem.answer_folders):
        cause = "the problem's cases are read from here, so each would be there twice"
        raise JudgeError(cause, Place(folder), "Choose another folder.")
    for warning in selection.warnings:
        session.warn(warning)
    cases = _valid_cases(runner, selection)
    found = _trusted_answers(runner, replace(selection, cases=cases))
    files: dict[Path, Content] = {}
    unanswered = []
    for case, stem in zip(cases, _stems(cases), strict=True):
        files[folder / f"{stem}.in"] = case.input
        if answer := _as_one_text({**found.get(case.name, {}), **case.expected}, problem.parts):
            files[folder / f"{stem}.ans"] = answer
        else:
            unanswered.append(case.name)
            if os.path.lexists(stale := folder / f"{stem}.ans"):
                cause = f"the case '{case.name}' has no answer, but this file would seem to be one"
                raise JudgeError(cause, Place(stale), "Remove it, or choose another folder.")
    changed = {path: text for path, text in files.items() if not _holds(path, text)}
    if not overwrite and (taken := next(filter(os.path.lexists, changed), None)):
        cause = "this file is already there, with another text"
        raise JudgeError(cause, Place(taken), "Give --force to replace such files.")
    for path, text in changed.items():
        write_atomically(path, text.chunks())
    if unanswered:
        need = "one line for each part" if len(problem.parts) > 1 else "an expected output"
        session.warn(
            f"these cases get no .ans file, which needs {need}, from the case or from a reference:"
            f" {names_within(unanswered, 80)}"
        )
    if special := [case.name for case in cases if case.arguments or case.environment or case.files]:
        names = names_within(special, 80)
        session.warn(f"the arguments, variables and files of these cases are left out: {names}")
    return Exported(len(cases), len(cases) - len(unanswered))


def _valid_cases(runner: Runner, selection: Selection) -> tuple[Case, ...]:
    if not selection.cases:
        raise JudgeError(selection.no_cases_message)
    runner.generated.make_inputs(selection.problem, selection.cases)

    def validate(case: Case) -> None:
        if fault := case.obstacle[1] if case.obstacle else runner.fault_of(selection.problem, case):
            raise JudgeError(f"the case '{case.name}' cannot be exported", case.place, fault)

    with_progress(runner.session, "validating", validate, selection.cases)
    return selection.cases


def _trusted_answers(runner: Runner, selection: Selection) -> dict[str, Answers]:
    """Ask the reference, or else a majority of the solutions, where a case has no answer."""
    answers: dict[str, Answers] = {}
    if not (open_cases := tuple(case for case in selection.cases if not case.is_checked)):
        return answers
    reference = selection.problem.reference
    solutions = (reference,) if reference else selection.solutions
    selection = with_time_limit(runner, replace(selection, cases=open_cases, solutions=solutions))

    def keep(judged: JudgedRow) -> None:
        row, text = judged.row, judged.case.input
        if judged.reference and judged.reference.verdict.passed:
            runner.known_cases.require(row.plan, row.part, text, is_thorough=True)
        if judged.trusted is not None and (reference or _is_backed(runner, judged)):
            answers.setdefault(judged.case.name, {})[row.part] = judged.trusted

    runner.judge_all(Plan(selection, runner.session.state).rows(), keep)
    if runner.stopped:
        raise KeyboardInterrupt
    return answers


def _is_backed(runner: Runner, judged: JudgedRow) -> bool:
    """Whether several solutions of the majority pass the known cases."""
    majority = {result.solution for result in judged.results if result.verdict.passed}
    return len(majority - runner.consensus.failing_among(judged.row, majority)) > 1


def _as_one_text(answers: Mapping[Part, Content], parts: Sequence[Part]) -> Content | None:
    """Make an answer file. With several parts, it has one line for each."""
    if not all(part in answers for part in parts):
        return None
    if len(parts) == 1:
        return answers[parts[0]]
    lines = [answers[part].read().rstrip(b"\n") for part in parts]
    fits = all(line and b"\n" not in line for line in lines)
    return Bytes(b"".join(line + b"\n" for line in lines)) if fits else None


def _stems(cases: Sequence[Case]) -> list[str]:
    """Make a distinct path of each name. It stays in the folder, and no piece of it is hidden."""
    stems: dict[str, str] = {}
    for case in cases:
        pieces = map(_file_name, case.name.split("/"))
        stem = wanted = "/".join(filter(None, pieces)) or "case"
        number = 1
        while stem.casefold() in stems:
            number += 1
            stem = f"{wanted}-{number}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _file_name(text: str) -> str:
    """Keep the letters, their accents and the digits, as far as a file name has room for them."""
    name = "".join(
        sign if sign in "_.+ " or unicodedata.category(sign)[0] in "LMN" else "-"
        for sign in unicodedata.normalize("NFC", text)
    )
    # Encoding it as the system does also raises, before any write, if the locale cannot spell it.
    kept = os.fsencode(name.lstrip("._ "))[:_LONGEST_NAME_BYTES]
    return kept.decode(sys.getfilesystemencoding(), "ignore")


def _holds(path: Path, text: Content) -> bool:
    return path.is_file() and identical(RawFile(path), text)

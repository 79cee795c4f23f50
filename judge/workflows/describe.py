"""`judge describe`: writing a description as settings, and saving those."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from judge.errors import JudgeError, short_path
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.files import locked, write_atomically
from judge.formats.statements import read_named
from judge.input_spec.from_statement.layout import Unread
from judge.input_spec.from_statement.sentences import sentences_of
from judge.judging.session import Session
from judge.model.problem import Problem
from judge.model.statement import Statement
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.reports.text import escape
from judge.reports.views.description import fact_lines, settings_lines, stated_lines, unread_lines
from judge.search.describing import UNCHECKED, Describer, generator_outputs
from judge.search.oracle import Oracle
from judge.yaml_io.appending import append_entries


def describe(session: Session, selection: Selection) -> str:
    """Give the problem's description as YAML. If it has none, suggest one."""
    problem = selection.problem
    statement = _statement_of(session, problem)
    unread: Sequence[Unread] = ()
    if problem.description:
        lines = settings_lines(problem.description)
    else:
        oracle = Oracle(Runner(Executor(session)), Plan(selection, session.state))
        describer = Describer(oracle, generator_outputs(session, problem))
        lines, unread = _suggestion(describer, statement, bool(oracle.validators))
    lines += [*(fact_lines(statement) if statement else ()), *unread_lines(unread)]
    return "".join(f"{line}\n" for line in lines)


def _statement_of(session: Session, problem: Problem) -> Statement | None:
    try:
        return read_named(problem.statement) if problem.statement else None
    except JudgeError as error:  # A package's own has not been read before.
        session.warn(f"{error.place} is not used: {error.cause}")
        return None


def _suggestion(
    describer: Describer, statement: Statement | None, is_validated: bool
) -> tuple[list[str], Sequence[Unread]]:
    """Write a description, and give the rules of the statement that it lacks."""
    name = escape(short_path(statement.path)) if statement and statement.path else ""
    if statement and (statement.interaction or describer.from_checktestdata()):
        statement = None  # It describes no file, or the validator's own text says more.
    if statement and (stated := describer.stated):
        lines = stated_lines(stated, UNCHECKED if stated.unread else "")
        return [f"# This is read from {name}.", *lines], stated.unread
    description, origin = describer.best()
    lines = [
        f"# This is {origin}.",
        *settings_lines(description, "" if is_validated else UNCHECKED),
    ]
    if statement is None:
        return lines, ()
    lines.insert(0, f"# The judge finds no format in {name} that fits the samples.")
    about_input = (s for s in sentences_of(statement) if s.section in ("input", "constraints"))
    return lines, [Unread(sentence.text) for sentence in about_input]


def save_description(selection: Selection, text: str) -> Path:
    if (path := selection.home.settings_file if selection.home else None) is None:
        hint = "Put it in a YAML file, and give that to `judge stress --description FILE`."
        raise JudgeError(f"{selection.name} has no case file that the judge may change", hint=hint)
    with locked(path.parent):
        write_atomically(
            path, append_entries(path.read_bytes() if path.exists() else b"", path, text)
        )
    return path

"""`judge describe`: writing a description as settings, and saving those."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from pathlib import Path

from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.files import locked, write_atomically
from judge.judging.session import Session
from judge.planning.plan import Plan
from judge.planning.selection import Selection
from judge.search.describing import UNCHECKED, Describer, generator_outputs
from judge.search.oracle import Oracle
from judge.yaml_io.appending import append_entries


def describe(session: Session, selection: Selection) -> str:
    """Give the problem's description as YAML. If it has none, suggest one."""
    problem, comment = selection.problem, ""
    if (description := problem.description) is None:
        oracle = Oracle(Runner(Executor(session)), Plan(selection, session.state))
        describer = Describer(oracle, generator_outputs(session, problem))
        description, origin = describer.best()
        comment = f"# This is {origin}.\n"
        if not oracle.validators:
            description = replace(
                description, constraints=f"{UNCHECKED}\n{description.constraints}"
            )
    settings = {"input_format": description.input_format, "constraints": description.constraints}
    blocks = (
        f"{key}: |\n{textwrap.indent(text.strip(), '  ')}\n" for key, text in settings.items()
    )
    return comment + "".join(blocks)


def save_description(selection: Selection, text: str) -> Path:
    if (path := selection.home.settings_file if selection.home else None) is None:
        hint = "Put it in a YAML file, and give that to `judge stress --description FILE`."
        raise JudgeError(f"{selection.name} has no case file that the judge may change", hint=hint)
    with locked(path.parent):
        write_atomically(
            path, append_entries(path.read_bytes() if path.exists() else b"", path, text)
        )
    return path

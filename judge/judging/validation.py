"""Asking a problem's validators whether a case's input is valid."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from judge.building.toolchain import MissingToolchain
from judge.errors import JudgeError, short_path
from judge.judging.outputs import SHOWN
from judge.judging.session import TOOL_POLICY, Session
from judge.model.gaps import Gap, GapKind
from judge.model.limits import TOOL_LIMITS, Limits
from judge.model.problem import Case, Validator

if TYPE_CHECKING:
    from judge.input_spec.language.description import Description

_VALID, _INVALID = 42, 43  # From a `validate` function, so that an early exit is not valid.


def runnable_validators(session: Session, validators: Sequence[Validator]) -> list[Validator]:
    """Leave out, with a warning, each optional validator whose language is not installed."""
    runnable = []
    for validator in validators:
        try:
            session.program(validator.source, TOOL_POLICY)
        except MissingToolchain as missing:
            if validator.optional:
                session.warn(
                    text := f"{short_path(validator.source.path)} is not run: {missing.cause}"
                )
                step = "Install its language."
                session.add_gap(Gap(GapKind.MISSING_LANGUAGE, text, step, label="ignored"))
                continue
        except JudgeError:
            pass  # It is raised again, with its role, where the validator is used.
        runnable.append(validator)
    return runnable


def objection(
    session: Session, validators: Sequence[Validator], case: Case, limits: Limits = TOOL_LIMITS
) -> str | None:
    """Say what a validator has against the case's input. It is None for a valid input."""
    for validator in validators:
        own = case.validator_arguments.get(validator.source.path)
        options = dict.fromkeys([validator.usual_arguments, ()] if own is None else [own])
        refusals = (_refusal(session, validator, case, arguments, limits) for arguments in options)
        if (first := next(refusals)) and all(refusals):
            return first
    return None


def _refusal(
    session: Session, validator: Validator, case: Case, arguments: tuple[str, ...], limits: Limits
) -> str | None:
    program = session.tool(validator.source, "validator")
    files = {**validator.files, **case.files}
    driver = "call_validator.py" if _is_function(validator) else ""
    with session.run_tool(program, arguments, case.input, limits, driver, files) as run:
        if run.status == (_VALID if driver else validator.valid_status) and not run.exceeded:
            return None
        name, said = short_path(validator.source.path), run.last_words()[-SHOWN:]
        if run.exceeded or run.status < 0:
            return f"the validator {name} {run.ending()}"
        if driver and run.status != _INVALID:
            return f"the validator {name} failed on this input: {said or 'it ' + run.ending()}"
        return f"invalid input, says {name}: {said or 'it ' + run.ending()}"


def _is_function(validator: Validator) -> bool:
    path = validator.source.path
    if path.suffix != ".py" or validator.source.command or not path.is_file():
        return False
    from judge.judging.validator_function import is_function

    return is_function(path.read_bytes())


def input_fault(
    session: Session, description: Description | None, validators: Sequence[Validator], case: Case
) -> str | None:
    """Hold the case's input against its description and its validators. None means valid."""
    if description:
        from judge.input_spec.language.checking import objection as departure

        if fault := departure(description, case.input.read()):
            return f"invalid input, {fault}"
    return objection(session, validators, case)

"""The options of `judge add`, and what it prints."""

from __future__ import annotations

import os
import sys
import termios
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from judge.cli import options
from judge.cli.console import show, show_note
from judge.cli.request import Request, read_input
from judge.content import Bytes, Content
from judge.errors import JudgeError, Place, short_path
from judge.formats.native.case_set import split_parts
from judge.formats.project import ProjectFiles
from judge.formats.statements import WHOLE_STATEMENT_HINT
from judge.formats.templates import start_source
from judge.judging.checkers.streams import is_blank
from judge.planning.selection import Selection
from judge.reports.blocks import Prose, plain, say
from judge.reports.text import escape, shell_command, width_of
from judge.workflows.add import (
    check_new_problem,
    checked_case,
    is_new_problem,
    save_added,
    start_problem,
)
from judge.workflows.add_statement import (
    SavedStatement,
    check_copyable,
    is_statement,
    save_statement,
)

_END = "\x04"
_BACKSPACES = "\x7f\b"


def command(
    problem_name: options.ProblemName,
    input_: Annotated[
        str | None,
        Option("--input", metavar="FILE", help="The input; - is stdin. Default: ask for it."),
    ] = None,
    statement: Annotated[
        str | None,
        Option(
            "--statement", metavar="FILE", help="Save this statement with the problem; - is stdin."
        ),
    ] = None,
    expected: Annotated[str | None, Option(metavar="FILE", help="The right output.")] = None,
    from_: Annotated[
        str | None, Option("--from", metavar="SOLUTION", help="Take the right output from this.")
    ] = None,
    name: Annotated[str | None, Option("--name", help="Default: made from the input.")] = None,
    parts: options.Parts = None,
    folder: options.ProjectFolder = None,
    no_sandbox: options.NoSandbox = False,
    log_level: options.Log = None,
) -> None:
    """Add a statement or a case to a problem, or to a source such as a.cpp, which may be new."""
    if expected and from_:
        raise JudgeError("give --expected or --from, not both")
    is_case = bool(input_ or expected or from_ or name or parts)
    if statement == "-" and is_case and "-" in (input_ or "-", expected):
        raise JudgeError("standard input cannot be both the statement and a part of the case")
    if (input_ or "-") == expected == "-":
        raise JudgeError("only one of --input and --expected can be standard input")
    if name is not None and (not name.strip() or not name.isprintable()):
        raise JudgeError("--name: a name is one line of text")
    request = Request(
        folder=folder, targets=[problem_name], parts=parts, no_sandbox=no_sandbox, reference=from_
    )
    project = request.project()
    is_new = not from_ and not parts and is_new_problem(project, problem_name)
    if is_new:
        check_new_problem(project, problem_name)
    selection = None if is_new else _selection(request, project, problem_name)
    stated = _named_statement(statement) if statement else None
    text = _input(input_, may_be_statement=not is_case) if is_case or not stated else None
    if text and not is_case and is_statement(text):
        stated, text = text, None
    answer = _answer(expected, asks=not input_ and not from_) if text else None
    if selection is None:  # It is started only now, so that Ctrl-C at the prompt leaves nothing.
        _start(project, problem_name)
        project = request.project()
        selection = _selection(request, project, problem_name)
    if stated:
        saved_statement = save_statement(selection, stated, statement or "")
        project = request.project()
        selection = _selection(request, project, problem_name)
        _show_statement(saved_statement, selection)
    if text is None:
        return
    place = Place(Path(input_ or "-"))
    case = selection.problem.new_case(name or f"added-{text.digest()[:8]}", text, place)
    if answer is not None:
        chosen = case.parts_among(selection.parts)
        answers = split_parts(answer, len(chosen), Place(Path(expected)) if expected else None)
        case = replace(case, expected=dict(zip(chosen, answers.values(), strict=True)))
    with request.session(project) as session:
        answerer = selection.problem.reference if from_ else None
        case = checked_case(session, selection, case, answerer)
    saved = save_added(project, selection, case, named=name is not None)
    lead = "Added" if saved.new else "Nothing to add: this is already"
    rest = "" if case.expected or not saved.new else " It has no expected output."
    files = " and ".join(short_path(path) for path in (saved.path, saved.answer_path) if path)
    show([say(f"{lead} {saved.name} in {files}.{rest}")])


def _selection(request: Request, project: ProjectFiles, target: str) -> Selection:
    selection = request.one_selection(project)
    if selection.home is None:
        raise JudgeError(f"{target} is not a project's problem, so nothing can be added to it")
    return selection


def _named_statement(name: str) -> Content:
    if Path(name).is_file():
        check_copyable(Path(name))
        return read_input(name)
    is_pasted = name == "-" and sys.stdin.isatty()
    text = (
        ask_for_text("Paste the statement, and then press Ctrl-D:")
        if is_pasted
        else read_input(name)
    )
    if not is_statement(text):
        cause = (
            "nothing was added, because that text has no sections about the input and the output"
        )
        raise JudgeError(cause, hint=WHOLE_STATEMENT_HINT)
    return text


def _input(name: str | None, may_be_statement: bool) -> Content:
    """Read the input. If none is named, ask for it."""
    if name:
        return read_input(name)
    prompt = (
        f"Paste the input{' or the whole statement' * may_be_statement}, and then press Ctrl-D:"
    )
    text = ask_for_text(prompt) if sys.stdin.isatty() else read_input("-")
    if is_blank(text):
        hint = "To add an empty input, give --input /dev/null."
        raise JudgeError("nothing was added, because the input is empty", hint=hint)
    return text


def _answer(name: str | None, asks: bool) -> Content | None:
    if name:
        return read_input(name)
    if not (asks and sys.stdin.isatty()):
        return None
    pasted = ask_for_text("Paste the right answer if you know it, and then press Ctrl-D:")
    return None if is_blank(pasted) else pasted


def _show_statement(saved: SavedStatement, selection: Selection) -> None:
    path, used = short_path(saved.path), selection.problem.statement
    lines = [
        f"Saved the statement in {path}." if saved.new else f"{path} has this statement already."
    ]
    if used and used.samefile(saved.path):
        lines.append(selection.statement_note)
        if not selection.problem.cases:
            lines.append("It gives no case. To paste a sample, run this command again.")
    elif used:
        lines.append(
            f"The judge goes on using {short_path(used)}. To use the new one, move it there,"
            f" or give --statement {shell_command([path])}."
        )
    else:
        lines.append(f"To use it, give --statement {shell_command([path])}.")
    show([Prose(list(map(plain, lines)))])


def _start(project: ProjectFiles, target: str) -> None:
    if project.paths:  # The name may be a typing mistake.
        show_note(
            f"There was no problem '{target}'. The others: {', '.join([*project.paths][:20])}"
        )
    if project.languages.of_file(source := Path(target)):
        origin = f"as an empty file, because the judge found no template{source.suffix}"
        if template := start_source(source):
            origin = f"from {short_path(template)}"
        show([say(f"Started {short_path(source.absolute())} {origin}.")])
    elif solution := start_problem(project, target):
        show([say(f"Started {short_path(solution.absolute())}.")])
    else:
        show([say(f"Started the problem {target}. Its solutions go in solutions/{target}/.")])


def ask_for_text(prompt: str) -> Bytes:
    """Read a text up to Ctrl-D.

    The terminal's own line editing is switched off, since it drops all of a line after 4,095 bytes.
    """
    descriptor = sys.stdin.fileno()
    before, raw = termios.tcgetattr(descriptor), termios.tcgetattr(descriptor)
    raw[3] &= ~(termios.ICANON | termios.ECHO)
    raw[6][termios.VMIN], raw[6][termios.VTIME] = 1, 0
    termios.tcsetattr(descriptor, termios.TCSANOW, raw)
    try:
        _echo(f"{prompt}\n")
        text = _read_letters()
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, before)
    if text and not text.endswith("\n"):
        text += "\n"
        _echo("\n")
    return Bytes(os.fsencode(text))


def _read_letters() -> str:
    letters: list[str] = []
    # A zero byte is how Linux passes on a Ctrl-D that was typed before the editing was off.
    while (letter := sys.stdin.read(1)) not in ("", _END, "\0"):
        if letter not in _BACKSPACES:
            letters.append(letter)
            _echo(letter if letter == "\n" else escape(letter))
        elif letters and letters[-1] != "\n":
            _echo("\b \b" * width_of(escape(letters.pop())))
    return "".join(letters)


def _echo(text: str) -> None:
    sys.stderr.write(text)
    sys.stderr.flush()

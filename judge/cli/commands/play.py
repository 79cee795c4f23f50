"""The options of `judge play`, and what it prints."""

import sys
from typing import Annotated

from typer import Option

from judge.cli import options
from judge.cli.console import is_terminal, write
from judge.cli.request import Request
from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.runner import Runner
from judge.judging.animation import Animation
from judge.reports.text import escape, escape_lines

_PIPED_FRAMES = 21


def command(
    problem_name: options.ProblemName,
    case_name: options.CaseName = None,
    input_: options.Input = None,
    start: Annotated[int, Option(min=0, metavar="N", help="Begin at this frame.")] = 0,
    frames: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help=f"Print this many, as when piped. Default: {_PIPED_FRAMES}."
        ),
    ] = None,
    folder: options.ProjectFolder = None,
    no_sandbox: options.NoSandbox = False,
    trusted: options.Trusted = False,
    log_level: options.Log = None,
) -> None:
    """Step through a case's frames."""
    if case_name and input_:
        raise JudgeError("give a case or --input, not both")
    cases = [case_name] if case_name else None
    request = Request(
        folder=folder,
        targets=[problem_name],
        cases=cases,
        input=input_,
        no_sandbox=no_sandbox,
        trusted=trusted,
    )
    project = request.project()
    selection = request.one_selection(project)
    problem = selection.problem
    if not selection.cases:
        raise JudgeError(selection.no_cases_message, hint="Give --input FILE.")
    case = selection.cases[0]
    with request.session(project, quiet=True) as session:
        runner = Runner(Executor(session))
        runner.generated.make_inputs(problem, [case])
        animation = Animation(session, problem, case.input)
        if invalidity := runner.fault_of(problem, case):
            raise JudgeError(invalidity, case.place)
        if frames or not is_terminal(sys.stdout):
            _print(animation, range(start, start + (frames or _PIPED_FRAMES)))
        else:
            from judge.cli.player import play

            play(animation, case.name, start)


def _print(animation: Animation, numbers: range) -> None:
    """Print these frames. A frame that only adds lines to the last one prints only those."""
    previous = None
    for number in numbers:
        if (frame := animation.frame(number)) is None:
            break
        text = frame.added_to(previous)
        if text is None:
            gap = "\n" if previous else ""
            write(gap + escape(frame.caption or f"frame {number}") + "\n")
        write(escape_lines(frame.text if text is None else text) + "\n")
        previous = frame

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from judge.cli import options
from judge.cli.console import show
from judge.cli.request import Request, read_input
from judge.errors import JudgeError, Place, short_path
from judge.formats.native.case_set import split_parts
from judge.reports.blocks import say
from judge.workflows.add import checked_case
from judge.workflows.saving import save_case


def command(
    problem_name: options.ProblemName,
    input_: Annotated[str, Option("--input", metavar="FILE", help="The input; - is stdin.")],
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
    """Add a case to a problem's regressions.yaml."""
    if expected and from_:
        raise JudgeError("give --expected or --from, not both")
    if input_ == expected == "-":
        raise JudgeError("only one of --input and --expected can be standard input")
    if name is not None and (not name.strip() or not name.isprintable()):
        raise JudgeError("--name: a name is one line of text")
    request = Request(
        folder=folder, targets=[problem_name], parts=parts, no_sandbox=no_sandbox, reference=from_
    )
    project = request.project()
    selection = request.one_selection(project)
    problem = selection.problem
    if selection.save_folder is None:
        raise JudgeError(
            f"{problem_name} is not a project's problem, so nothing can be added to it"
        )
    text = read_input(input_)
    case = problem.new_case(name or f"added-{text.digest()[:8]}", text, Place(Path(input_)))
    if expected:
        chosen = case.parts_among(selection.parts)
        answers = split_parts(read_input(expected), len(chosen), Place(Path(expected)))
        case = replace(case, expected=dict(zip(chosen, answers.values(), strict=True)))
    with request.session(project) as session:
        answerer = problem.reference if from_ else None
        case = checked_case(session, selection, case, answerer)
    saved = save_case(project, selection, case, named=name is not None)
    lead = "Added" if saved.new else "Nothing to add: this is already"
    show([say(f"{lead} {saved.name} in {short_path(saved.path)}.")])

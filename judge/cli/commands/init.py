"""The options of `judge init`, and what it prints."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judge.cli.console import Progress, show
from judge.errors import JudgeError
from judge.reports.blocks import Block, Listing, plain, say
from judge.reports.text import shell_command
from judge.units import count
from judge.workflows.init import init

_BY_HAND = """\
You can describe the layout yourself, in a judge.yaml like this:
problems:
  - name: "day{day}"
    solution: "src/day{day}.py"
    input: "inputs/{day}.txt\""""
_FIRST_STEPS = """\
cases/NAME.yaml          cases:
                           - {input: 2 3, expected: 5}
solutions/NAME/mine.py   print(sum(map(int, input().split())))"""


def command(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Default: this folder.")] = Path(),
    examples: Annotated[bool, Option("--examples", help="Add the bundled puzzles.")] = False,
    adopting: Annotated[
        bool, Option("--adopt", help="Find the solutions that are here, and write judge.yaml.")
    ] = False,
) -> None:
    """Start a project: empty, with the bundled puzzles, or from the solutions that are here."""
    if adopting and examples:
        raise JudgeError("give --adopt or --examples, not both")
    if adopting:
        return _adopt(folder)
    written, kept = init(folder, examples)
    run = shell_command(["judge", "run", *(["-C", str(folder)] if folder != Path() else [])])
    if examples:
        already = f", and kept {len(kept)} that were there" if kept else ""
        blocks: list[Block] = [say(f"Wrote {count(len(written), 'file')}{already}. Next: {run}")]
    else:
        steps = Listing([plain(line) for line in _FIRST_STEPS.splitlines()])
        blocks = [say(f"Made cases/ and solutions/. Add two files like these, then: {run}"), steps]
    show(blocks)


def _adopt(folder: Path) -> None:
    from judge.reports.views.adoption import adoption_blocks
    from judge.workflows.adopt.flow import adopt

    with Progress() as progress:
        adoption = adopt(folder, progress)
    option = " " + shell_command(["-C", str(folder)]) if folder != Path() else ""
    show(adoption_blocks(adoption, option))
    if not adoption.text:
        raise JudgeError("no solution with a day or with cases was found", hint=_BY_HAND)

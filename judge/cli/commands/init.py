from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from judge.cli.console import show
from judge.reports.blocks import Block, Listing, plain, say
from judge.reports.text import shell_command
from judge.units import count
from judge.workflows.init import init

_FIRST_STEPS = """\
cases/NAME.yaml          cases:
                           - {input: 2 3, expected: 5}
solutions/NAME/mine.py   print(sum(map(int, input().split())))"""


def command(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Default: this folder.")] = Path(),
    examples: Annotated[bool, Option("--examples", help="Add the bundled puzzles.")] = False,
) -> None:
    """Start a project, empty or with the bundled puzzles."""
    written, kept = init(folder, examples)
    run = shell_command(["judge", "run", *(["-C", str(folder)] if folder != Path() else [])])
    if examples:
        already = f", and kept {len(kept)} that were there" if kept else ""
        blocks: list[Block] = [say(f"Wrote {count(len(written), 'file')}{already}. Next: {run}")]
    else:
        steps = Listing([plain(line) for line in _FIRST_STEPS.splitlines()])
        blocks = [say(f"Made cases/ and solutions/. Add two files like these, then: {run}"), steps]
    show(blocks)

"""The options that commands share, and how a shell completes their values."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from judge.cli.console import show_log
from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.model.gaps import GapKind
from judge.model.objective import Objective
from judge.model.problem import Problem


def _project(context: Context) -> ProjectFiles:
    folder = context.params.get("folder")
    try:
        return ProjectFiles.find(Path(folder) if folder else None)
    except JudgeError:  # Completion offers nothing, and shows no error.
        return ProjectFiles(None)


def _named_problems(context: Context) -> list[Problem]:
    project, given = _project(context), context.params
    words = [
        *context.args,
        *(given.get("targets") or ()),
        given.get("target"),
        given.get("problem_name"),
    ]
    problems = []
    for name in [name for name in project.paths if name in words] or project.paths:
        try:
            problems.append(project.load(name).problem)
        except JudgeError:
            continue
    return problems


def _starting(names: list[str], incomplete: str) -> list[str]:
    return [
        name for name in dict.fromkeys(names) if name.startswith(incomplete) and name.isprintable()
    ]


def _complete_problem(context: Context, incomplete: str) -> list[str]:
    return _starting(list(_project(context).paths), incomplete)


def _complete_solution(context: Context, incomplete: str) -> list[str]:
    return _starting(
        [s.name for problem in _named_problems(context) for s in problem.solutions], incomplete
    )


def _complete_case(context: Context, incomplete: str) -> list[str]:
    return _starting(
        [c.name for problem in _named_problems(context) for c in problem.cases], incomplete
    )


class OutputFormat(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    JSON = "json"


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"


def _start_log(level: LogLevel | None) -> None:
    if level in (LogLevel.DEBUG, LogLevel.INFO):
        show_log(level.name)


Log = Annotated[
    LogLevel | None,
    Option(
        "--log-level",
        case_sensitive=False,
        callback=_start_log,
        help="info shows each build and run; debug adds their commands.",
    ),
]
Targets = Annotated[
    list[str] | None,
    Argument(
        metavar="[PROBLEM or PATH]...",
        help="Default: every problem.",
        autocompletion=_complete_problem,
        show_default=False,
    ),
]
Target = Annotated[
    str | None,
    Argument(metavar="[PROBLEM or PATH]", show_default=False, autocompletion=_complete_problem),
]
ProblemName = Annotated[str, Argument(metavar="PROBLEM", autocompletion=_complete_problem)]
CaseName = Annotated[
    str | None,
    Argument(metavar="[CASE]", help="Default: the first.", autocompletion=_complete_case),
]
ProjectFolder = Annotated[Path | None, Option("-C", metavar="DIR", help="The project's folder.")]
Solutions = Annotated[
    list[str] | None,
    Option(
        "-s",
        "--solution",
        metavar="NAME|GLOB|PATH",
        help="Use only these solutions, or a folder or zip of submissions. It can be repeated.",
        autocompletion=_complete_solution,
    ),
]
Authors = Annotated[
    list[str] | None,
    Option(
        "--authors",
        metavar="PATTERN",
        help="Where the authors are in a folder or zip, as in '{section}/{author}'."
        " It can be repeated.",
    ),
]
Cases = Annotated[
    list[str] | None,
    Option(
        "-k",
        "--case",
        metavar="GLOB",
        help="Use only these cases. It can be repeated.",
        autocompletion=_complete_case,
    ),
]
Parts = Annotated[list[int] | None, Option("--part", metavar="N", help="Use only this part.")]
OtherCases = Annotated[
    Path | None,
    Option(
        "--cases", metavar="PATH", help="Use the cases at this path, and not the problem's own."
    ),
]
Input = Annotated[
    str | None,
    Option("--input", metavar="FILE", help="One input, with no expected output; - is stdin."),
]
Jobs = Annotated[
    int | None,
    Option(
        "-j",
        "--jobs",
        metavar="N",
        min=1,
        max=256,
        help="How many runs at once. Default: all cores.",
    ),
]
TimeLimit = Annotated[
    str | None,
    Option("--time-limit", metavar="TIME", help="CPU time for each run, like 2s or 500ms."),
]
MemoryLimit = Annotated[
    str | None, Option("--memory-limit", metavar="SIZE", help="Memory for each run, like 256MB.")
]
CheckerText = Annotated[
    str | None,
    Option(
        "--checker",
        metavar="CHECKER",
        help="lines, trimmed, exact, tokens, 'float 1e-6', unordered, FILE.py, "
        "'testlib FILE', 'icpc FILE' or 'score FILE'.",
    ),
]
Interactor = Annotated[
    str | None,
    Option(
        "--interactor", metavar="INTERACTOR", help="'testlib FILE', 'icpc FILE' or 'score FILE'."
    ),
]
ScoreObjective = Annotated[
    Objective | None,
    Option("--objective", help="The checker gives each output a score. Which is better?"),
]
NoSandbox = Annotated[
    bool, Option("--no-sandbox", help="Run without the sandbox. The limits still apply.")
]
Untrusted = Annotated[
    bool, Option("--untrusted", help="Let each solution see only its own files and its toolchain.")
]
Trusted = Annotated[bool, Option("--trusted", help="Do not isolate submissions.")]
Allow = Annotated[
    list[GapKind] | None,
    Option(
        "--allow",
        metavar="KIND",
        help="Accept one kind of gap, such as missing-input, so that it does not give UNSURE.",
    ),
]
Cold = Annotated[bool, Option("--cold", help="Start a new Python for each run.")]
Debug = Annotated[bool, Option("--debug", help="Build C and C++ with sanitizers.")]
Flags = Annotated[
    list[str] | None,
    Option("--flags", metavar="TEXT", help="More flags for the compiler, as in --flags=-DLOCAL."),
]
Explain = Annotated[
    bool | None,
    Option(
        "--explain/--no-explain",
        help="Look for the cause of each failure. Default: only in a terminal.",
        show_default=False,
    ),
]
Format = Annotated[OutputFormat, Option("--format", help="What goes to standard output.")]
Reports = Annotated[
    list[Path] | None,
    Option(
        "--report", metavar="FILE", help="Also write a report. Its extension chooses the format."
    ),
]
GradeSheet = Annotated[
    Path | None,
    Option("--grade-sheet", metavar="FILE.csv", help="Also write one row for each solution."),
]
Verbose = Annotated[bool, Option("-v", "--verbose", help="Show every row and every failure.")]
Generator = Annotated[
    str | None,
    Option(
        "--generator",
        metavar="'FILE ARGUMENTS'",
        help="Use this generator, and not the problem's. Arguments may hold {seed} and {size}.",
    ),
]
Validator = Annotated[
    Path | None,
    Option("--validator", metavar="FILE", help="Use this validator, and not the problem's."),
]
Statement = Annotated[
    Path | None,
    Option(
        "--statement", metavar="FILE", help="The problem's statement. Default: a.md beside a.cpp."
    ),
]
Reference = Annotated[
    str | None,
    Option(
        "--reference",
        metavar="NAME|PATH",
        help="The trusted solution.",
        autocompletion=_complete_solution,
    ),
]
Baseline = Annotated[
    Path | None,
    Option(
        "--baseline",
        metavar="FILE.json",
        help="Compare with this saved run, and fail only on what got worse.",
    ),
]
InputFile = Annotated[
    str | None,
    Option("--input-file", metavar="PATH", help="Also put the input where a script opens it."),
]
OutputFile = Annotated[
    str | None,
    Option("--output-file", metavar="PATH", help="Take the output from this file."),
]

"""The list of commands, and the one place where errors become exit statuses."""

from __future__ import annotations

import errno
import io
import os
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Annotated

import typer

from judge import interrupts
from judge.cli import options
from judge.cli.console import show_error
from judge.errors import JudgeError
from judge.sandbox import fork_server

COMMANDS = (
    "run",
    "list",
    "init",
    "record",
    "add",
    "stress",
    "audit",
    "describe",
    "bench",
    "play",
    "report",
    "import",
    "export",
    "schema",
    "doctor",
)
_MACHINE_IS_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENOMEM, errno.EAGAIN)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"judge {version('puzzle-judge')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
    log_level: options.Log = None,
) -> None:
    """Judge solutions to programming puzzles: verdicts, diffs and timings in one table."""


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        module = f"{name}_" if iskeyword(name) else name
        app.command(name)(import_module(f"judge.cli.commands.{module}").command)
    return app


def _replace_closed_streams() -> None:
    """Open /dev/null for each closed stream, so that no other file gets its descriptor."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


def run_app() -> None:
    has_stdout = sys.stdout is not None
    _replace_closed_streams()
    if not has_stdout:
        show_error("standard output is closed. To discard the report, send it to /dev/null")
        sys.exit(2)
    interrupts.install()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        # A command that is named loads only its own modules.
        named = tuple(name for name in COMMANDS if name in sys.argv[1:2])
        if named == ("run",):
            fork_server.start_ahead()
        build_app(named or COMMANDS)(prog_name="judge")
    except JudgeError as error:
        show_error(str(error))
        sys.exit(2)
    except MemoryError:
        show_error("the judge ran out of memory")
        sys.exit(2)
    except Exception as error:  # Python would exit with 1, which means that a solution failed.
        if isinstance(error, OSError) and (error.filename or error.errno in _MACHINE_IS_FULL):
            show_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        elif isinstance(error, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
            cause = f"the encoding of this locale, {error.encoding}, cannot spell {error.object!r}"
            show_error(f"{cause}\nUse a UTF-8 locale, or set PYTHONUTF8=1.")
        else:
            import traceback

            traceback.print_exc()
            show_error("the judge itself failed; please report this")
        sys.exit(2)

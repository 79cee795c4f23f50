"""Reading the tested solutions, and asking their compiler how its hash tables grow."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from judge.building.toolchain import SUPPORT
from judge.errors import JudgeError
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Solution, Source
from judge.programs.scan import scan
from judge.search.attacks.code import Calls, Code, Stage
from judge.search.oracle import Oracle

_MOST_FILES = 10
_MOST_LETTERS = 100_000
_MOST_RESERVED = 3 * 10**7
# Those of GCC, for when the real ones cannot be had.
_USUAL_BUCKETS = (541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697)


def tested_codes(oracle: Oracle) -> dict[str, Code]:
    tested = (own for own in oracle.plan.selection.solutions if own != oracle.problem.reference)
    return codes_of(oracle, tested)


def codes_of(oracle: Oracle, solutions: Iterable[Solution]) -> dict[str, Code]:
    return {own.name: _code_of(oracle.session, own.source) for own in solutions}


def _code_of(session: Session, source: Source) -> Code:
    if source.command:
        return Code("")
    manifest = session.languages.manifest(source)
    text = "\n".join(scan(file).bare_code for file in manifest.code[:_MOST_FILES])
    interpreter = session.builder.toolchain_of(source).tools.get("interpreter", "")
    runtime = "pypy" if "pypy" in Path(interpreter).resolve().name else manifest.language.name
    # Each run of spaces becomes one, which keeps the patterns simple and quick.
    lines = (" ".join(line.split()) for line in text[:_MOST_LETTERS].splitlines())
    return Code("\n".join(lines), runtime, cache(partial(_stages, session, source)))


def _stages(session: Session, solution: Source, calls: Calls) -> list[Stage]:
    """Run a small program that is built as the solution is, and so has the same library."""
    flags = tuple(flag for flag in solution.flags if flag.startswith("-std"))
    probe = Source(SUPPORT / "bucket_counts.cpp", solution.language, flags=flags)
    arguments = [str(word) for call in calls if 0 < call[1] <= _MOST_RESERVED for word in call]
    try:
        with session.run_tool(session.program(probe, TOOL_POLICY), arguments) as run:
            if run.succeeded:
                return [Stage(*map(int, line.split())) for line in run.stdout.read().splitlines()]
    except JudgeError:
        pass
    return [Stage(before + 1, buckets) for before, buckets in pairwise(_USUAL_BUCKETS)]

"""Samples of a running program's stack, and the user's own lines that they point to."""

from __future__ import annotations

import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from judge.building.program import Program
from judge.building.toolchain import SUPPORT
from judge.building.traces import OwnFiles, source_line
from judge.content import Bytes, decode
from judge.errors import Place
from judge.judging.session import TOOL_POLICY, Session
from judge.model.limits import TOOL_LIMITS
from judge.sandbox.execution import Command

SAMPLES_FILE = ".judge-samples"
_MOST_LINES = 3
_LEAST_SHARE = 0.1
_LEAST_SAMPLES = 5
_SYMBOLIZING_LIMITS = replace(TOOL_LIMITS, time=10)


class HotLine(NamedTuple):
    file: Path
    line: int
    text: str
    share: float  # Of the time, from 0 to 1. The library code that the line calls is included.

    @property
    def place(self) -> Place:
        return Place(self.file, self.line)


def sampled_python(program: Program) -> Program:
    """Make a Python program write `SAMPLES_FILE`."""
    folders = (
        str(SUPPORT / "profiler"),
        program.toolchain.environment(program.values).get("PYTHONPATH"),
    )
    env = {"PYTHONPATH": os.pathsep.join(filter(None, folders)), "JUDGE_SAMPLES": SAMPLES_FILE}
    return replace(program, warm=False, extra_env=env)


def python_hot_lines(samples: str, program: Program) -> list[HotLine]:
    stacks = samples.split("Stack (most recent call first):")[1:]
    return _hot_lines([stack.split("\n") for stack in stacks], lambda frame: frame, program)


def native_hot_lines(samples: str, program: Program, session: Session) -> list[HotLine]:
    stacks = [re.findall(r"[0-9a-f]{8}", line) for line in samples.splitlines()]
    lines = _source_lines(sorted({call for stack in stacks for call in stack}), program, session)
    return _hot_lines(stacks, lambda address: lines.get(int(address, 16), ""), program)


def _source_lines(addresses: Sequence[str], program: Program, session: Session) -> dict[int, str]:
    """Give each address's line, and then the lines that it was inlined into."""
    tool = shutil.which("addr2line") or shutil.which("llvm-addr2line")
    if not tool or not addresses:
        return {}
    command = Command((tool, "-a", "-i", "-e", f"{program.values['out']}/main"))
    # The program's file may be hostile to the tool that reads it.
    with session.sandbox(TOOL_POLICY.within(program.isolation)) as sandbox:
        asked = Bytes("".join(f"0x{address}\n" for address in addresses).encode())
        said = decode(sandbox.run(command, _SYMBOLIZING_LIMITS, asked).stdout.read())
    _, *pieces = re.split(r"^0x([0-9a-f]+)$", said, flags=re.MULTILINE)
    return {int(at, 16): lines for at, lines in zip(pieces[::2], pieces[1::2], strict=True)}


def _hot_lines(
    stacks: Sequence[Sequence[str]], lines_of: Callable[[str], str], program: Program
) -> list[HotLine]:
    """Count each sample for the innermost line that is the user's own."""
    own = OwnFiles(program)

    @cache
    def place_of(frame: str) -> Place | None:
        return next(own.places_in(lines_of(frame)), None)

    counts = Counter(next(filter(None, map(place_of, stack)), None) for stack in stacks)
    busiest = [(place, times / len(stacks)) for place, times in counts.most_common() if place]
    return [
        HotLine(place.path, place.line, source_line(place), share)
        for rank, (place, share) in enumerate(busiest[:_MOST_LINES])
        if place.line and len(stacks) >= _LEAST_SAMPLES and (share >= _LEAST_SHARE or rank == 0)
    ]

"""The search's own cost: making a large input, playing a round, and ending on time.

python benchmarks/engine.py [inputs] [round] [deadline]

The first two are given in CPU time and by the clock. Only CPU time means much on a busy machine.
"""

from __future__ import annotations

import ctypes
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from harness import JUDGE, Command, show, workspace, write

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.style import PLAIN
from judge.input_spec.language import format_tree
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage

REPEATS = 3
ROUNDS, FEW_ROUNDS = 2000, 50
SET_CHILD_SUBREAPER = 36
# Each has its size, format and constraints, and the lines that a plain script prints after `n`.
INPUTS = {
    "A random tree of 500,000 vertices": (
        500_000,
        "n\nn-1 lines: u v",
        "1 <= u, v <= n\ntree(u, v)",
        "for v in range(2, n + 1): print(randint(1, v - 1), v)",
    ),
    "200,000 ranges `l <= r`": (
        200_000,
        "n\nn lines: l r",
        "1 <= l <= r <= n",
        "for _ in range(n): print(*sorted((randint(1, n), randint(1, n))))",
    ),
    "A permutation of 500,000": (
        500_000,
        "n\np[n]",
        "permutation(p)",
        "print(*sample(range(1, n + 1), n))",
    ),
    "200,000 words": (
        200_000,
        "n\nn lines: s",
        "s matches [a-z]{1,10}",
        "for _ in range(n): print(''.join(choices(ascii_lowercase, k=randint(1, 10))))",
    ),
}
SUM = """#include <stdio.h>
int main() { long n, x, sum = 0; scanf("%ld", &n);
    while (n-- && scanf("%ld", &x) > 0) sum += x;
    /* MORE */ printf("%ld\\n", sum); }"""
LIST = "input_format: |\n  n\n  a[n]\nconstraints: |\n  1 <= n <= %d\n  1 <= a <= 1000\n"
BARE_LOOP = "for i in $(seq %d); do ./a <a1.in >/dev/null; ./b <a1.in >/dev/null; done"
STRESS = ["stress", "a.c", "--reference", "b.c", "--seed", "1", "--no-save"]
ONE_JOB = [*STRESS, "--jobs", "1"]
# Guidance and the climb to a slow input take a share of the time for runs that are no rounds.
ROUNDS_ALONE = """from contextlib import nullcontext
from unittest.mock import patch
from judge.__main__ import main
patch("judge.workflows.stress.guided", lambda oracle, mix, note: nullcontext(note)).start()
patch("judge.search.slow.hunt.Hunt.join").start()
main()"""
SEARCHES = {
    "Rounds alone, one job": [sys.executable, "-c", ROUNDS_ALONE, *ONE_JOB],
    "With the guided searches, one job": [*JUDGE, *ONE_JOB],
    "With the guided searches, the default jobs": [*JUDGE, *STRESS],
}
SECONDS, SHRINK_SECONDS, LIMIT = 2, 1, 2
# Each has the settings, and what the tested solution does before it prints.
LATE = {
    "Nothing fails": (LIST % 200_000, ""),
    "Each input takes minutes to make": (
        LIST % 3_000_000 + "  3000000 <= n\n  abs(a[i] - a[i+1]) <= 5\n",
        "",
    ),
    "The solution hangs on large inputs": (
        LIST % 200_000,
        "for (volatile long s = sum; s > 9999;);",
    ),
    "The solution is wrong, and slow": (
        LIST % 200_000,
        "for (sum += sum > 3; sum > 3 && clock() < 1500000;);",
    ),
}


class Cost(NamedTuple):
    cpu: float
    wall: float


def cost_of(work: Callable[[], object]) -> Cost:
    """Count this process, and all that it starts."""
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    work()
    wall = time.perf_counter() - wall
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return Cost(sum(os.times()[:4]) - cpu, wall)


def median_costs(works: Sequence[Callable[[], object]]) -> list[Cost]:
    costs = zip(*([cost_of(work) for work in works] for _ in range(REPEATS)), strict=True)
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in costs]


def run(command: Command, folder: Path) -> None:
    with open(folder / "printed", "w") as printed:
        subprocess.run(command, cwd=folder, stdout=printed, stderr=printed, check=True)


def ratios(ours: Cost, plain: Cost) -> list[str]:
    return [f"{ours.cpu / plain.cpu:.1f}x", f"{ours.wall / plain.wall:.1f}x"]


def input_row(name: str, folder: Path) -> list[str]:
    size, layout, rules, lines = INPUTS[name]
    description = parse_description(Passage(layout), Passage(f"2 <= n <= {size}\n{rules}"))
    generator, random, texts = InputGenerator(description), Random(1), [b""]

    def make() -> None:
        values = generator.random(random, 10 * size, is_full=True, spreads=PLAIN)
        assert values and values["n"] == size
        texts[0] = format_tree.write(description.format_tree, values)

    def check() -> None:
        assert objection(description, texts[0]) is None

    script = f"from random import *\nfrom string import *\nprint(n := {size})\n{lines}"
    plain = partial(run, [sys.executable, "-c", script], folder)
    made, checked, printed = median_costs([make, check, plain])
    return [name, *(f"{own.cpu:.2f} s" for own in (checked, made, printed)), *ratios(made, printed)]


def inputs(folder: Path) -> None:
    headers = ["Input", "Read and checked", "Made, checked and written", "A plain script"]
    show([*headers, "Ratio", "By the clock"], [input_row(name, folder) for name in INPUTS])


def problem(folder: Path, settings: str, more: str = "") -> None:
    tested = "#include <time.h>\n" + SUM.replace("/* MORE */", more)
    write(folder, {"a.c": tested, "b.c": SUM, "a.yaml": settings})


def a_round(folder: Path) -> None:
    """The start is left out, by taking a short search from a long one."""
    problem(folder, LIST % 20)
    write(folder, {"a1.in": "2\n1 2\n", "a1.out": "3\n"})
    for name in "ab":
        run(["gcc", "-O2", "-w", f"{name}.c", "-o", name], folder)
    lengths = [["--rounds", str(FEW_ROUNDS + more)] for more in (0, ROUNDS)]
    searches = [[*search, *length] for search in SEARCHES.values() for length in lengths]
    run(searches[-1], folder)  # It builds all that is needed.
    commands = [["bash", "-c", BARE_LOOP % ROUNDS], *searches]
    bare, *costs = median_costs([partial(run, command, folder) for command in commands])
    rounds = {"A shell loop that only starts both programs": bare}
    for name, short, long in zip(SEARCHES, costs[::2], costs[1::2], strict=True):
        rounds[name] = Cost(long.cpu - short.cpu, long.wall - short.wall)
    rows = [
        [name, f"{1000 * own.cpu / ROUNDS:.2f} ms", *ratios(own, bare)]
        for name, own in rounds.items()
    ]
    show(["Two trivial C programs and a description", "A round", "Ratio", "By the clock"], rows)


def deadline(folder: Path) -> None:
    """The whole command is timed, once its programs are built."""
    rows = []
    times = ["--time", f"{SECONDS}s", "--shrink-time", f"{SHRINK_SECONDS}s", "--format", "json"]
    for name, (settings, more) in LATE.items():
        problem(folder, f"time_limit: {LIMIT}s\n{settings}", more)
        for _ in ("to build", "to measure"):
            started = time.perf_counter()
            done = subprocess.run([*JUDGE, *ONE_JOB, *times], cwd=folder, capture_output=True)
        past = max(time.perf_counter() - started - SECONDS - SHRINK_SECONDS, 0)
        rounds = json.loads(done.stdout)["rounds"]
        rows.append([name, done.returncode, rounds, f"{past:.2f} s", f"{past / LIMIT:.2f}x"])
    show(["Search", "Status", "Rounds", "Past both times", "Over one run's limit"], rows)


def main() -> None:
    if sys.platform == "linux":  # A sandbox that outlives its parent must be counted too.
        ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    parts = {"inputs": inputs, "round": a_round, "deadline": deadline}
    for name in sys.argv[1:] or parts:
        with workspace() as folder:
            parts[name](folder)


if __name__ == "__main__":
    main()

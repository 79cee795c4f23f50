"""How small `judge stress` gets planted bugs, and its rounds a second beside a shell loop.

python benchmarks/stress.py
"""

from __future__ import annotations

import json
import subprocess
import time
from pathlib import Path
from typing import Any

from harness import JUDGE, medians, show, workspace, write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from planted_bugs import BUGS, a_list

SEEDS = (1, 1001, 2001)
FILES = ["-s", "wrong.py", "--reference", "right.py", "--generator"]
SUM = """#include <stdio.h>
int main() { long n, x, sum = 0; scanf("%ld", &n);
    while (n-- && scanf("%ld", &x)) sum += x;
    printf("%ld\\n", sum); }"""
LOOP = (
    "for i in $(seq %d); do python3 gen.py $i >in; ./a <in >1; ./b <in >2; diff 1 2 || exit; done"
)


def find(arguments: list[str], folder: Path, seed: int) -> tuple[str, float]:
    command = [*JUDGE, "stress", *arguments, "--seed", str(seed), "--no-save", "--format", "json"]
    started = time.perf_counter()
    printed = subprocess.run(command, cwd=folder, capture_output=True).stdout
    return json.loads(printed)["finding"]["input"], time.perf_counter() - started


def planted_bugs(folder: Path) -> None:
    rows = []
    for bug in BUGS:
        write(folder, {"gen.py": "from random import *\n" + bug.generator, "gen.cpp": bug.in_cpp})
        write(
            folder,
            {"right.py": f"{bug.reading}\n{bug.right}", "wrong.py": f"{bug.reading}\n{bug.wrong}"},
        )
        row: list[object] = [bug.name, bug.smallest]
        for generator in ("gen.py", "gen.cpp"):
            found = (find([*FILES, generator], folder, seed) for seed in SEEDS)
            inputs, times = zip(*found, strict=True)
            row += [", ".join(str(len(text.split())) for text in inputs), f"{max(times):.1f} s"]
        rows.append(row)
    show(["Bug", "Fewest words", "Python generator", "Slowest", "C++ generator", "Slowest"], rows)


def pots() -> None:
    arguments = ["pots", "-s", "naive", "-s", "extrapolate"]
    rows = []
    for seed in range(1, 6000, 1000):
        text, seconds = find(arguments, Path(__file__).parent.parent, seed)
        rows.append([seed, len(text.split()[2]), text.count("=> #"), f"{seconds:.1f} s"])
    show(["Seed", "Pots", "Notes", "Time"], rows)


def hypothesis_rate(draws: int) -> str:
    """Generating alone, in this process, with no program run."""
    rounds = []

    @settings(
        print_blob=False,
        derandomize=True,
        max_examples=100,
        database=None,
        deadline=None,
        suppress_health_check=[*HealthCheck],
    )
    @given(st.randoms())
    def generate(random: Any) -> None:
        rounds.append([random.randint(1, 1000) for _ in range(draws)])

    started = time.perf_counter()
    try:
        generate()
    except Unsatisfiable:
        return "fails: too many draws"
    return f"{len(rounds) / (time.perf_counter() - started):.1f}"


def speed(folder: Path) -> None:
    write(folder, {"gen.py": "from random import *\n" + a_list(1, 1000), "a.c": SUM, "b.c": SUM})
    for name in "ab":
        subprocess.run(["gcc", "-O2", "-w", f"{name}.c", "-o", name], cwd=folder, check=True)
    ours = [*JUDGE, "stress", "-s", "a.c", "--reference", "b.c", "--generator", "gen.py"]
    judge, shell = medians([[*ours, "--rounds", "1000"], ["bash", "-c", LOOP % 100]], folder, 3)
    rows = [
        ["`judge stress`, start-up included", f"{1000 / judge:.0f}"],
        ["A shell loop of generate, run, run, diff", f"{100 / shell:.1f}"],
        ["Ratio", f"{1000 / judge / (100 / shell):.1f}x"],
        *(
            [f"Hypothesis's `randoms()`, only drawing {n:,} numbers", hypothesis_rate(n)]
            for n in (50, 10_000)
        ),
    ]
    show(["Work", "Rounds a second"], rows)


def main() -> None:
    with workspace() as folder:
        planted_bugs(folder)
        pots()
        speed(folder)


if __name__ == "__main__":
    main()

"""Whether `judge bench` tells the truth, with the other core idle and with it busy.

python benchmarks/bench.py [--trials N]    (it needs hyperfine, and takes about 20 minutes)
"""

from __future__ import annotations

import argparse
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import JUDGE, show, workspace, write

# A chain of multiplications, so that time is in proportion to the steps.
WORK = """#include <stdio.h>
int main() { long n; scanf("%%ld", &n); unsigned long x = n;
    for (long i = 0, steps = %s; i < steps; i++) x = x * x + i;
    printf("%%d\\n", x == 12345); }"""
# Steps for size n, and the sizes timed.
GROWTH = {
    1: ("n * 100", (20_000, 50_000, 120_000, 300_000, 750_000)),
    2: ("n * n", (1400, 2200, 3500, 5500, 8700)),
    3: ("n * n * n", (100, 125, 160, 200, 250)),
}


def judge(folder: Path, *arguments: object) -> Any:
    command = [*JUDGE, *map(str, arguments), "--format", "json"]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)


def cpu_ms(folder: Path, source: str, size: int) -> float:
    write(folder, {"size.txt": f"{size}\n"})
    runs = (judge(folder, "run", "-s", source, "--input", "size.txt") for _ in range(3))
    return float(statistics.median(run["results"][0]["cpu_ms"] for run in runs))


def prepare(folder: Path) -> None:
    write(folder, {"a.c": WORK % "n", "b.c": WORK % "n", "more.c": WORK % "n * 11 / 10"})
    write(folder, {f"power{power}.c": WORK % steps for power, (steps, _) in GROWTH.items()})
    steps = int(10**8 * 20 / cpu_ms(folder, "a.c", 10**8))
    write(folder, {"t/1.in": f"{steps}\n", "t/1.out": "0\n", "gen.sh": "echo $2"})
    for name in "ab":
        subprocess.run(["gcc", "-O2", "-w", f"{name}.c", "-o", name], cwd=folder, check=True)


def verdict(folder: Path, other: str, *arguments: str) -> tuple[str, float]:
    started = time.perf_counter()
    report = judge(folder, "bench", "-s", other, "-s", "a.c", "--cases", "t", *arguments)
    return report["comparisons"][0]["verdict"], time.perf_counter() - started


def hyperfine_ties(folder: Path) -> bool:
    """It always names a winner. Count a tie where its ratio's own ± reaches 1."""
    commands = ["./a < t/1.in", "./b < t/1.in"]
    options = ["--warmup", "1", "--runs", "20", "--export-json", "h.json"]
    subprocess.run(["hyperfine", *options, *commands], cwd=folder, capture_output=True, check=True)
    runs = json.loads((folder / "h.json").read_text())["results"]
    ratio = max(run["mean"] for run in runs) / min(run["mean"] for run in runs)
    return bool(ratio - ratio * math.hypot(*(run["stddev"] / run["mean"] for run in runs)) <= 1)


def growth(folder: Path, power: int) -> str:
    source, sizes = f"power{power}.c", GROWTH[power][1]
    target = 10 * sizes[-1]
    options = ["--sizes", ",".join(map(str, sizes)), "--predict", target, "--time", "4s"]
    (found,) = judge(folder, "bench", "-s", source, "--generator", "gen.sh", *options)["growth"]
    write(folder, {"size.txt": f"{target}\n"})
    run = judge(folder, "run", "-s", source, "--input", "size.txt", "--time-limit", "200s")
    error = found["prediction"]["seconds"] * 1000 / run["results"][0]["cpu_ms"]
    return f"{found['exponent']:.2f}; {error:.2f}x"


@contextmanager
def other_core(busy: bool) -> Iterator[None]:
    spin = "import time\nwhile time.process_time() < 3600: pass"
    with subprocess.Popen([sys.executable, "-c", spin if busy else ""]) as rival:
        try:
            yield
        finally:
            rival.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=100)
    trials = parser.parse_args().trials
    columns = []
    with workspace() as folder:
        prepare(folder)
        for busy in (False, True):
            with other_core(busy):
                ties = [
                    (verdict(folder, "b.c", "--time", "1s")[0] == "tie", hyperfine_ties(folder))
                    for _ in range(trials)
                ]
                verdicts, times = zip(*(verdict(folder, "more.c") for _ in range(10)), strict=True)
                columns.append(
                    [f"{sum(column)} of {trials}" for column in zip(*ties, strict=True)]
                    + [f"{verdicts.count('slower')} of 10", f"{max(times):.1f} s"]
                    + [growth(folder, power) for power in GROWTH]
                )
            print(columns[-1], file=sys.stderr)
    labels = [
        "Identical 20 ms programs tie, in 1 s each",
        "... by hyperfine's ±, in 20 runs each",
        "10% more work is called slower",
        "... in at most",
        *(f"n^{power}: exponent; prediction at 10x over a real run" for power in GROWTH),
    ]
    show(["", "Other core idle", "Other core busy"], list(zip(labels, *columns, strict=True)))


if __name__ == "__main__":
    main()

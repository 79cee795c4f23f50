"""`judge.check_many` on 500 short Python sources, beside a `subprocess.run` for each case.

python benchmarks/api.py
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import show, workspace

import judge

SOURCES, CASES, ROUNDS = 500, 10, 3
Submission = tuple[str, str, list[tuple[str, str]]]
SUBMISSIONS: list[Submission] = [
    (
        f"def add(a, b):\n    return a + b + {n}\n\nprint(add(*map(int, input().split())))\n",
        "python",
        [(f"{n} {k}\n", f"{2 * n + k}\n") for k in range(CASES)],
    )
    for n in range(SOURCES)
]


def by_judge() -> int:
    return sum(report.ok for _, report in judge.check_many(SUBMISSIONS))


def by_subprocess(folder: Path) -> int:
    """This has no sandbox and no memory limit, and gets a thread for each core."""

    def passes(number: int) -> bool:
        source, _, cases = SUBMISSIONS[number]
        (path := folder / f"{number}.py").write_text(source)
        command = [sys.executable, path]
        return all(
            subprocess.run(command, input=given, capture_output=True, text=True, timeout=10).stdout
            == wanted
            for given, wanted in cases
        )

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return sum(pool.map(passes, range(SOURCES)))


def main() -> None:
    times: dict[str, list[float]] = {"subprocess.run": [], "judge.check_many": []}
    with workspace() as folder:
        for _ in range(ROUNDS):
            for own, way in zip(
                times.values(), (lambda: by_subprocess(folder), by_judge), strict=True
            ):
                started = time.perf_counter()
                assert way() == SOURCES
                own.append(time.perf_counter() - started)
    slow, quick = map(statistics.median, times.values())
    show([*times, "Ratio"], [[f"{slow:.1f} s", f"{quick:.1f} s", f"{slow / quick:.1f}x"]])


if __name__ == "__main__":
    main()

"""100,000 round trips between two C programs: under the judge, and over plain pipes.

python benchmarks/interactive.py
"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import JUDGE, show, workspace, write

ROUND_TRIPS = 100_000
REPEATS = 9
INTERACTOR = """
#include <stdio.h>
int main(int count, char **words) {
    int trips, reply;
    if (fscanf(fopen(words[1], "r"), "%d", &trips) != 1) return 1;
    for (int n = 1; n <= trips; n++) {
        printf("%d\\n", n); fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != n) return 43;
    }
    return 42;
}"""
SOLUTION = """
#include <stdio.h>
int main() { for (int n; scanf("%d", &n) == 1; fflush(stdout)) printf("%d\\n", n); }"""


def over_plain_pipes(folder: Path) -> float:
    (questions_in, questions_out), (replies_in, replies_out) = os.pipe(), os.pipe()
    started = time.perf_counter()
    interactor = [folder / "interactor", folder / "cases/p/long.in"]
    programs = [
        subprocess.Popen(interactor, stdin=replies_in, stdout=questions_out),
        subprocess.Popen([folder / "solution"], stdin=questions_in, stdout=replies_out),
    ]
    for descriptor in (questions_in, questions_out, replies_in, replies_out):
        os.close(descriptor)
    assert [program.wait() for program in programs] == [42, 0]
    return time.perf_counter() - started


def under_the_judge(folder: Path, case: str) -> float:
    """The whole command's time."""
    started = time.perf_counter()
    command = [*JUDGE, "run", "-k", case, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    assert json.loads(done.stdout)["results"][0]["verdict"] == "AC"
    return time.perf_counter() - started


def main() -> None:
    with workspace() as folder:
        files = {"cases/p.yaml": "interactor: icpc talk.c", "cases/talk.c": INTERACTOR}
        files |= {"cases/p/long.in": str(ROUND_TRIPS), "cases/p/short.in": "1"}
        write(folder, files | {"solutions/p/a.c": SOLUTION})
        for source, program in (("cases/talk.c", "interactor"), ("solutions/p/a.c", "solution")):
            subprocess.run(["gcc", "-O2", source, "-o", program], cwd=folder, check=True)
        under_the_judge(folder, "short")
        rounds = [
            (over_plain_pipes(folder), *(under_the_judge(folder, c) for c in ("long", "short")))
            for _ in range(REPEATS)
        ]
    plain, long, short = map(statistics.median, zip(*rounds, strict=True))
    rows = [
        ["Over plain pipes", f"{plain:.2f} s", ""],
        [
            "judge run, less the same with one round trip",
            f"{long - short:.2f} s",
            f"{(long - short) / plain:.2f}x",
        ],
        ["judge run, start-up included", f"{long:.2f} s", f"{long / plain:.2f}x"],
    ]
    show([f"{ROUND_TRIPS:,} round trips", "Time", "Ratio"], rows)


if __name__ == "__main__":
    main()

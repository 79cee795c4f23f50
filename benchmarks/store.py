"""What `--reuse` saves, and the judge's memory in a very large run.

python benchmarks/store.py [--reuse-only]
"""

from __future__ import annotations

import argparse
from pathlib import Path

from harness import JUDGE, Command, medians, peak_megabytes, show, workspace, write

SUM = r"""#include <stdio.h>
int main() {{ long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b + {error}); }}
"""


def project(folder: Path, solutions: int, cases: int, wrong: int = 0) -> Command:
    """Write a project of trivial C solutions, of which some fail every case."""
    root = folder / f"{solutions}x{cases}"
    sources = (SUM.format(error=int(number < wrong)) for number in range(solutions))
    write(root, {f"solutions/p/s{number}.c": text for number, text in enumerate(sources)})
    write(root, {f"cases/p/{n}.in": f"{n} 1\n" for n in range(cases)})
    write(root, {f"cases/p/{n}.out": f"{n + 1}\n" for n in range(cases)})
    return [*JUDGE, "run", "-C", root]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reuse-only", action="store_true")
    arguments = parser.parse_args()
    with workspace() as folder:
        rows = []
        for solutions, cases in ((10, 1000), (1, 10_000)):
            run = project(folder, solutions, cases)
            commands = [run, [*run, "-j1"], [*run, "--reuse"]]
            every_core, one_job, reused = medians(commands, folder, rounds=2)
            ratios = [f"{time:.1f} s, {time / reused:.1f}x" for time in (every_core, one_job)]
            rows.append([f"{solutions} on {cases:,} cases", f"{reused:.2f} s", *ratios])
        show(["Solutions", "--reuse", "A run on every core", "A run with one job"], rows)
        if arguments.reuse_only:
            return
        peaks = {}
        for cases in (1000, 10_000):
            command = [*project(folder, 30, cases, wrong=10), "--report", "report.json"]
            peaks[30 * cases] = peak_megabytes(command, folder, status=1)
        rows = [[f"{n:,}", f"{mb:.0f} MB", f"{mb / peaks[30_000]:.2f}x"] for n, mb in peaks.items()]
        show(["Results", "Peak memory", "Ratio"], rows)


if __name__ == "__main__":
    main()

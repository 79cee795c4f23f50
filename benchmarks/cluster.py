"""What a Dask cluster gains and costs, with a scheduler and workers on this machine.

python benchmarks/cluster.py    (it needs gcc, taskset and two cores)
"""

from __future__ import annotations

import resource
import statistics
import sys
from pathlib import Path

import psutil
from harness import JUDGE, Command, medians, seconds, show, workspace, write

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from clusters import Cluster

ROUNDS = 3
START = """#include <stdio.h>
#include <unistd.h>
int main() { long n; unsigned long x = 0; scanf("%ld", &n); """
WORK = {
    "busy": "for (long i = 0; i < 500000000; i++) x = x * x + i;",
    "quick": "",
    "asleep": "sleep(1);",
}
FEW, MANY = 200, 10_000


def problem(folder: Path, kind: str, cases: int) -> list[str]:
    name, listed = f"{kind}{cases}", (f"- {{input: {n}, expected: {n}}}\n" for n in range(cases))
    source = f'{START}{WORK[kind]} printf("%ld\\n", n + (x == 1)); }}'
    write(folder, {f"cases/{name}.yaml": "cases:\n" + "".join(listed)})
    write(folder, {f"solutions/{name}/a.c": source})
    return [*JUDGE, "run", name]


def with_worker(cluster: Cluster, core: int) -> list[str]:
    cluster.add(f"w{core}", prefix=["taskset", "--cpu-list", str(core)])
    return ["--cluster", cluster.address]


def when_built(command: list[str], folder: Path) -> float:
    seconds([*command, "-k", "[1-4]"], folder)
    return seconds(command, folder)


def busy_cases(folder: Path) -> None:
    """Dask uses a little CPU time even when idle, so only what is being timed is running."""
    run, rounds = problem(folder, "busy", 60), []
    for _ in range(ROUNDS):
        with Cluster() as cluster:
            times = [when_built(run + with_worker(cluster, core), folder) for core in (0, 1)]
        rounds.append([*times, when_built([*run, "-j2"], folder)])
    row = [f"{statistics.median(column):.1f} s" for column in zip(*rounds, strict=True)]
    row += [f"{statistics.median(one / two for one, two, _ in rounds):.2f}x"]
    row += [f"{statistics.median(two / here for _, two, here in rounds):.2f}x"]
    show(["One worker", "Two workers", "-j 2", "One / two", "Two / -j 2"], [row])


def quick_cases(folder: Path, on_two: list[str]) -> None:
    few, many = problem(folder, "quick", FEW), problem(folder, "quick", MANY)
    times = medians([few, many, few + on_two, many + on_two], folder, ROUNDS)
    here, there = (1000 * (b - a) / (MANY - FEW) for a, b in (times[:2], times[2:]))
    rows = [["-j 2", f"{times[0]:.1f} s", f"{times[1]:.1f} s", f"{here:.2f} ms"]]
    rows += [["Two workers", f"{times[2]:.1f} s", f"{times[3]:.1f} s", f"{there:.2f} ms"]]
    rows += [["Ratio", *(f"{b / a:.2f}x" for a, b in (times[::2], times[1::2], (here, there)))]]
    show(["Trivial C cases", f"{FEW}", f"{MANY:,}", "Each further case"], rows)


def cpu_seconds(command: Command, folder: Path, cluster: Cluster) -> tuple[float, float]:
    def used() -> tuple[float, float]:
        judge = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(judge[:2]), sum(psutil.Process(cluster.scheduler.pid).cpu_times()[:2])

    before = used()
    seconds([*command, "--cluster", cluster.address], folder)
    return used()[0] - before[0], used()[1] - before[1]


def own_cost(folder: Path, cluster: Cluster, kind: str, most: int) -> list[str]:
    """Measure the CPU time of each further job, so that start-up does not count."""
    commands = problem(folder, kind, FEW), problem(folder, kind, most)
    rounds = [
        [cpu_seconds(command, folder, cluster) for command in commands] for _ in range(ROUNDS)
    ]
    costs = (statistics.median(many[at] - few[at] for few, many in rounds) for at in (0, 1))
    return [f"{1000 * cost / (most - FEW):.2f} ms" for cost in costs]


def main() -> None:
    with workspace() as folder:
        busy_cases(folder)
        with Cluster() as cluster:
            with_worker(cluster, 0)
            quick_cases(folder, with_worker(cluster, 1))
            rows = [["Trivial, in batches", *own_cost(folder, cluster, "quick", MANY)]]
        with Cluster() as cluster:  # Programs that only sleep stand in for a large cluster.
            cluster.add("w0", "w1", threads=50)
            rows += [
                ["One second each, on 100 threads", *own_cost(folder, cluster, "asleep", 2000)]
            ]
    show(["CPU time for each job", "Judge", "Scheduler"], rows)


if __name__ == "__main__":
    main()

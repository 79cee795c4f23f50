"""Whole runs of `judge run`, in turn with `oj test` and with a bare spawn loop.

pip install online-judge-tools setuptools; python benchmarks/runner.py [--oj PATH]
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import JUDGE, Command, keep_oj_offline, medians, peak_megabytes, show, workspace, write

from judge.formats.project import ProjectFiles

SOURCES = {
    "sum.c": r'int main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }',
    "spin.c": r"""int main() { long a, b; scanf("%ld %ld", &a, &b);
        for (volatile long i = 0; i < 200000000; i++); printf("%ld\n", a + b); }""",
    "flood.c": r"""int main() {
        for (int i = 0; i < 1048576; i++) printf("%049d\n", i); }""",
    "loop.c": r"""int main(int argc, char **argv) {
        for (int i = 0; i < atoi(argv[1]); i++) {
            char name[64]; sprintf(name, "c1000/%d.in", i);
            posix_spawn_file_actions_t files; posix_spawn_file_actions_init(&files);
            posix_spawn_file_actions_addopen(&files, 0, name, O_RDONLY, 0);
            posix_spawn_file_actions_addopen(&files, 1, "/dev/null", O_WRONLY, 0);
            pid_t child; char *words[] = {"./sum", NULL}; int status;
            if (posix_spawn(&child, "./sum", &files, NULL, words, NULL)) return 1;
            if (waitpid(child, &status, 0) < 0 || status) return 1;
        } }""",
}
HEADERS = "".join(f"#include <{h}.h>\n" for h in ("stdio", "stdlib", "spawn", "fcntl", "sys/wait"))


def prepare(folder: Path) -> None:
    write(folder, {name: HEADERS + text for name, text in SOURCES.items()})
    write(folder, {"sum.py": "print(sum(map(int, input().split())))\n", "big/0.in": "\n"})
    for name in SOURCES:
        subprocess.run(["gcc", "-O2", "-w", name, "-o", name[:-2]], cwd=folder, check=True)
    for size in (1, 40, 200, 1000, 10000):
        write(folder, {f"c{size}/{n}.in": f"{n} 1\n" for n in range(size)})
        write(folder, {f"c{size}/{n}.out": f"{n + 1}\n" for n in range(size)})
    with (folder / "big/0.out").open("wb") as answer:
        subprocess.run([folder / "flood"], stdout=answer, check=True)
    keep_oj_offline(folder)


def judge(source: str, cases: str, jobs: int = 1) -> Command:
    return [*JUDGE, "run", "-s", source, "--cases", cases, "-j", str(jobs)]


def loading_seconds(folder: Path, sizes: list[int]) -> list[float]:
    case = "  - name: case-{0}\n    input: |\n      {0} 0\n    expected: {0}\n"
    for size in sizes:
        text = "cases:\n" + "".join(map(case.format, range(size)))
        write(folder, {f"project/cases/{size}.yaml": text})

    def load(size: int) -> float:
        started = time.perf_counter()
        ProjectFiles(folder / "project").load(str(size))
        return time.perf_counter() - started

    rounds = [list(map(load, sizes)) for _ in range(9)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oj", default="oj")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    rows = []

    def oj(command: str, cases: str, gnu_time: bool = True) -> Command:
        """Only with GNU time does oj measure memory, as the judge always does."""
        timer = "time" if gnu_time else "/no/such/program"
        return [arguments.oj, "test", "-c", command, "-d", cases, "--gnu-time", timer]

    def row(work: str, ours: float, name: str, theirs: float, ratio: str, unit: str = "s") -> None:
        rows.append([work, f"{ours:.3g} {unit}", f"{name}: {theirs:.3g} {unit}", ratio])

    def against_oj(work: str, ours: float, theirs: float, without_time: float) -> None:
        row(work, ours, "oj with GNU time", theirs, f"{theirs / ours:.2f}x as fast")
        row("", ours, "oj without it", without_time, f"{without_time / ours:.2f}x as fast")

    def both_ojs(command: str, cases: str) -> list[Command]:
        return [oj(command, cases), oj(command, cases, gnu_time=False)]

    with workspace() as folder:
        prepare(folder)

        def timed(*commands: Command, rounds: int = arguments.rounds) -> list[float]:
            return medians(commands, folder, rounds)

        thousand = judge("sum.c", "c1000")
        against_oj("1,000 trivial C cases, one job", *timed(thousand, *both_ojs("./sum", "c1000")))
        many, bare, one = timed(thousand, ["./loop", "1000"], judge("sum.c", "c1"), rounds=21)
        row("... for each case", many - one, "bare loop", bare, f"{(many - one) / bare:.2f}x", "ms")
        pythons = timed(judge("sum.py", "c200"), *both_ojs("python3 sum.py", "c200"))
        against_oj("200 trivial Python cases, one job", *pythons)
        two, single = timed(judge("spin.c", "c40", 2), judge("spin.c", "c40"), rounds=2)
        row("40 CPU-bound cases, two jobs", two, "one job", single, f"{single / two:.2f}x as fast")
        against_oj(
            "One cached case", *timed(judge("sum.c", "c1"), *both_ojs("./sum", "c1"), rounds=15)
        )
        floods = judge("flood.c", "big"), *both_ojs("./flood", "big")
        against_oj("One case with 50 MB of output", *timed(*floods))
        ours, theirs = (peak_megabytes(command, folder) for command in floods[:2])
        row("... peak memory", ours, "oj", theirs, f"{ours / theirs:.2f}x", "MB")
        large, small = timed(judge("sum.c", "c10000"), judge("sum.c", "c1000"), rounds=2)
        row("10,000 trivial C cases", large, "1,000", small, f"{large / small:.1f}x")
        large, small = loading_seconds(folder, [10000, 1000])
        row("Loading 10,000 YAML cases", large, "1,000", small, f"{large / small:.1f}x")
        (bundled,) = timed([*JUDGE, "run", "-C", Path(__file__).parent.parent.absolute()])
        rows.append([f"The bundled puzzles, {os.cpu_count()} cores", f"{bundled:.3g} s", "", ""])
    show(["Work", "judge", "Beside it", "Ratio"], rows)


if __name__ == "__main__":
    main()

"""The wait from a saved edit to the verdict, in turn with the compiler alone and with `oj test`.

pip install online-judge-tools setuptools; python benchmarks/edit_loop.py [--oj PATH]
"""

from __future__ import annotations

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from harness import JUDGE, Command, keep_oj_offline, medians, seconds, show, workspace, write

SOURCES = {
    "a.cpp": """#include <bits/stdc++.h>
        using namespace std;
        int main() {
            int n; cin >> n;
            vector<long long> a(n);
            for (auto &x : a) cin >> x;
            sort(a.begin(), a.end());
            map<long long, int> times;
            for (auto x : a) times[x]++;
            cout << times.size() << '\\n';
        }""",
    "a.java": """import java.util.*;
        class Main { public static void main(String[] args) {
            Scanner in = new Scanner(System.in);
            Set<Long> seen = new TreeSet<>();
            for (int n = in.nextInt(); n > 0; n--) seen.add(in.nextLong());
            System.out.println(seen.size() + "");
        } }""",
    "a.rs": """fn main() {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let mut a: Vec<i64> = text.split_whitespace().map(|x| x.parse().unwrap()).collect();
            a.remove(0); a.sort(); a.dedup();
            println!("{}", a.len());
        }""",
}
EMPTY_TYPER = "import typer\napp = typer.Typer()\napp.command('empty')(lambda: None)\napp()\n"
CACHED_RUNS = ("run a.cpp", "run a.cpp -j 1 --time-limit 2s --checker tokens -v")
EDITS = count()
Wait = Callable[[], float]


def prepare(folder: Path) -> None:
    for name in ("test/a", "watched/a"):
        for number in (1, 2, 3):
            write(folder, {f"{name}{number}.in": "3\n7 1 7\n", f"{name}{number}.out": "2\n"})
    write(folder, {"watched/a.cpp": SOURCES["a.cpp"], "cached/a.cpp": SOURCES["a.cpp"]})
    write(folder / "cached", {"a.in": "1\n7\n", "a.out": "1\n", "empty.py": EMPTY_TYPER})
    keep_oj_offline(folder)


def edit(source: Path) -> None:
    source.write_text(f"{SOURCES[source.name]} // Edit {next(EDITS)}\n")


def after_edit(source: Path, command: Command) -> Wait:
    def wait() -> float:
        edit(source)
        return seconds(command, source.parent)

    return wait


@contextmanager
def under_watch(source: Path) -> Iterator[Wait]:
    watcher = subprocess.Popen(
        [*JUDGE, "run", source.name, "--watch"],
        cwd=source.parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    def read_until(start: str) -> None:
        if not any(line.startswith(start) for line in watcher.stdout or ()):
            sys.exit(f"--watch ended before it printed {start}")

    def wait() -> float:
        started = time.perf_counter()
        edit(source)
        read_until("OK")
        waited = time.perf_counter() - started
        read_until("Watching")
        return waited

    try:
        read_until("Watching")
        yield wait
    finally:
        watcher.terminate()
        watcher.wait()


def in_turn(waits: list[Wait], rounds: int) -> list[float]:
    """Give each wait's median, after one round to fill the caches."""
    times = [[wait() for wait in waits] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--oj", default="oj")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    rows = []

    def row(work: str, ours: float, name: str, theirs: float) -> None:
        rows.append([work, f"{ours:.2f} s", f"{name}: {theirs:.2f} s", f"{theirs / ours:.2f}x"])

    with workspace() as folder:
        prepare(folder)

        def timed(name: str, *by_hand: str) -> list[Wait]:
            commands = [[*JUDGE, "run", name], *(["sh", "-ec", one] for one in by_hand)]
            return [after_edit(folder / name, command) for command in commands]

        same_standard = "g++ -O2 -std=gnu++2b a.cpp"
        oj = f"{shlex.quote(arguments.oj)} test --gnu-time /no/such/program"
        others = {"g++ -O2": "g++ -O2 a.cpp", "as C++23": same_standard}
        others["g++ -O2 && oj test"] = f"g++ -O2 a.cpp; {oj}"
        with under_watch(folder / "watched/a.cpp") as watch:
            waits = [watch, *timed("a.cpp", *others.values())]
            watched, ours, *theirs = in_turn(waits, arguments.rounds)
        for work, wait in (("C++, judge run", ours), ("C++, --watch", watched)):
            for name, other in zip(others, theirs, strict=True):
                row(work, wait, name, other)
        for name, build, run in (
            ("a.java", "javac a.java", "java Main"),
            ("a.rs", "rustc -O --edition=2021 a.rs", "./a"),
        ):
            by_hand = f"{build}; for case in test/*.in; do {run} <$case; done"
            ours, other = in_turn(timed(name, by_hand), arguments.rounds)
            row(f"{name}, judge run", ours, "by hand", other)
        commands = [[*JUDGE, *line.split()] for line in CACHED_RUNS]
        commands.append([sys.executable, "empty.py"])
        *starts, empty = medians(commands, folder / "cached", 4 * arguments.rounds)
    show(["From an edit to three verdicts", "judge", "Beside it", "As fast"], rows)
    rows = [
        [f"judge {line}", f"{start:.3f} s", f"{empty:.3f} s", f"{start / empty:.2f}x"]
        for line, start in zip(CACHED_RUNS, starts, strict=True)
    ]
    show(["One cached case", "judge", "An empty typer command", "As long"], rows)


if __name__ == "__main__":
    main()

"""Whether packages get what they declare; or a race with problemtools' `verifyproblem`.

pip install problemtools; python benchmarks/packages.py [--verifyproblem PATH] PACKAGE...
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import time
from pathlib import Path

from harness import JUDGE, Command, show, workspace


def timed(command: Command) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    return time.perf_counter() - started, done.stdout


def declared(package: Path) -> list[object]:
    seconds, printed = timed([*JUDGE, "run", package, "--format", "json"])
    report = json.loads(printed)
    ran = {result["solution"] for result in report["results"] if result["verdict"] != "SKIP"}
    right = sum(solution["ok"] for solution in report["solutions"] if solution["solution"] in ran)
    return [
        package.name,
        f"{right} of {len(ran)}",
        len(report["solutions"]) - len(ran),
        f"{seconds:.0f} s",
    ]


def race(package: Path, verifyproblem: str, folder: Path) -> tuple[int, list[float]]:
    """On a copy with just the submissions that both tools can judge on this machine."""
    copy = Path(shutil.copytree(package, folder / package.name))
    theirs = [verifyproblem, copy, "-p", "submissions"]
    listed = json.loads(timed([*JUDGE, "list", copy, "--format", "json"])[1])["problems"][0]
    ours = {
        solution["name"]
        for solution in listed["solutions"]
        if "not supported" not in solution["language"]
    }
    shared = ours & set(re.findall(r"(\S+/\S+) \(.*\) OK\b", timed(theirs)[1]))
    for path in copy.glob("submissions/*/*"):
        if f"{path.parent.name}/{path.name}" not in shared:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    commands = [theirs, [*JUDGE, "run", copy], [*JUDGE, "run", copy]]
    return len(shared), [timed(command)[0] for command in commands] if shared else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verifyproblem", help="Race this program.")
    parser.add_argument("packages", nargs="+", type=Path)
    arguments = parser.parse_args()
    with workspace() as folder:
        if not arguments.verifyproblem:
            show(
                ["Package", "As declared", "Skipped", "Time"],
                list(map(declared, arguments.packages)),
            )
            return
        races = {
            path.name: race(path, arguments.verifyproblem, folder) for path in arguments.packages
        }
    races = {name: outcome for name, outcome in races.items() if outcome[0]}
    counts, times = zip(*races.values(), strict=True)
    races["all"] = sum(counts), list(map(sum, zip(*times, strict=True)))
    rows = [
        [name, count, f"{theirs:.1f} s", *(f"{own:.1f} s, {theirs / own:.1f}x" for own in ours)]
        for name, (count, (theirs, *ours)) in races.items()
    ]
    show(
        ["Package", "Submissions", "verifyproblem", "judge, first run", "judge, builds cached"],
        rows,
    )


if __name__ == "__main__":
    main()

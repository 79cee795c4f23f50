"""How many days of other people's repositories the three commands guard.

python benchmarks/repositories.py [--keep FOLDER] REPOSITORY...

Each repository is copied first. Each guarded day then gets a decoy: its input with a third cut out.
A day that gives all of its recorded answers for the decoy too may not be reading its input.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from harness import JUDGE, show, workspace

Results = list[dict[str, Any]]


class Count(NamedTuple):
    found: int
    guarded: list[str]
    fooled: list[str]  # By a decoy.


def judge(folder: Path, *arguments: object) -> str:
    """Run a command, and keep what it printed in a file beside the repository."""
    done = subprocess.run(
        [*JUDGE, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    with open(f"{folder}.{arguments[0]}.log", "a") as log:
        log.write(done.stdout + done.stderr)
    return done.stdout


def results_of(folder: Path, *arguments: object) -> Results:
    report = Path(f"{folder}.json")
    report.unlink(missing_ok=True)
    judge(folder, "run", *arguments, "--report", report)
    results: Results = json.loads(report.read_text())["results"] if report.exists() else []
    return [one for one in results if one["verdict"] != "SKIP"]


def decoy_of(text: bytes) -> bytes:
    lines = text.splitlines(keepends=True)
    if len(lines) > 2:
        return b"".join(lines[: len(lines) // 3] + lines[2 * len(lines) // 3 :])
    return text[: len(text) // 3] + text[2 * len(text) // 3 :]


def is_fooled(folder: Path, day: str, path: str, real: Results) -> bool:
    decoy = Path(f"{folder}.decoy")
    decoy.write_bytes(decoy_of((folder / Path(path).expanduser()).read_bytes()))
    limit = 0.5 + 2 * max(one["cpu_ms"] for one in real) / 1000
    other = results_of(folder, day, "--input", decoy, "--time-limit", f"{limit:.1f}")
    outputs = {(one["solution"], one["part"]): one["output"] for one in other}
    return any(
        all(
            outputs.get((name, one["part"])) == one["output"]
            for one in real
            if one["solution"] == name
        )
        for name in {one["solution"] for one in real}
    )


def guard(folder: Path, time_limit: str) -> Count:
    judge(folder, "init", "--adopt")
    if not (folder / "judge.yaml").exists():
        return Count(0, [], [])
    table = judge(folder, "record", "--time-limit", time_limit).partition("\n\n")[0]
    rows = [re.split(r"  +", line) for line in table.splitlines()[2:]]
    whole = [name for name, status, *_ in rows if status in ("recorded", "unchanged")]
    results = results_of(folder, *whole, "--time-limit", time_limit) if whole else []
    answers = folder / "judge-answers.yaml"
    recorded = (
        yaml.load(answers.read_text(), yaml.BaseLoader)["problems"] if answers.exists() else {}
    )
    guarded, fooled = [], []
    for day in whole:
        own = [one for one in results if one["problem"] == day]
        if day in recorded and {one["verdict"] for one in own} == {"AC"}:
            guarded.append(day)
            real = [one for one in own if one["case"] == own[0]["case"]]
            fooled += [day] if is_fooled(folder, day, recorded[day][0]["input"], real) else []
    return Count(len(rows), guarded, fooled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Keep the copies and the logs here.")
    parser.add_argument("--time-limit", default="3s")
    parser.add_argument("repositories", nargs="+", type=Path)
    arguments = parser.parse_args()
    counts = []
    with workspace() as temporary:
        for repository in arguments.repositories:
            copy = (arguments.keep or temporary).absolute() / repository.name
            shutil.copytree(repository, copy, symlinks=True)
            counts.append(count := guard(copy, arguments.time_limit))
            same = f"; same answers for a decoy: {count.fooled}" if count.fooled else ""
            print(f"{repository.name}: {len(count.guarded)} of {count.found}{same}", flush=True)
    rows = [
        ["Days found", sum(one.found for one in counts)],
        ["Days guarded", sum(len(one.guarded) for one in counts)],
        ["... with the same answers for a decoy", sum(len(one.fooled) for one in counts)],
    ]
    show([f"{len(counts)} repositories", ""], rows)


if __name__ == "__main__":
    main()

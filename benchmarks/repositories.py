"""How many days of other people's repositories the three commands guard.

python benchmarks/repositories.py [--keep FOLDER] REPOSITORY...

Each repository is copied first. A day is guarded if all of its solutions that can run here are
checked by `judge run`, by their answers or by their whole output, and `judge record` had no other
complaint. Each guarded day then gets two decoys: its input without the middle third, and the second
half of it. A solution that prints for both what it prints for the real input is listed.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from harness import JUDGE, show, workspace

Results = list[dict[str, Any]]
_WHOLLY_RECORDED = ("recorded", "unchanged", "output recorded")


class Count(NamedTuple):
    by_answers: list[str]
    by_output: list[str]
    unguarded: list[str]
    fooled: list[str]  # By the decoys.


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
    return [result for result in results if result["verdict"] != "SKIP"]


def decoys_of(text: bytes) -> Iterator[bytes]:
    lines = text.splitlines(keepends=True)
    pieces = lines if len(lines) > 2 else [text[at : at + 1] for at in range(len(text))]
    yield b"".join(pieces[: len(pieces) // 3] + pieces[2 * len(pieces) // 3 :])
    yield b"".join(pieces[len(pieces) // 2 :])


def printed(result: dict[str, Any]) -> tuple[object, ...]:
    """The output is clipped in a report, so the answer is compared too."""
    return result["output"], result.get("stderr"), result.get("answer")


def is_fooled(folder: Path, day: str, path: str, real: Results) -> bool:
    decoy = Path(f"{folder}.decoy")
    limit = 0.5 + 2 * max(one["cpu_ms"] for one in real) / 1000
    fooled = {one["solution"] for one in real}
    for text in decoys_of((folder / Path(path).expanduser()).read_bytes()):
        decoy.write_bytes(text)
        other = results_of(folder, day, "--input", decoy, "--time-limit", f"{limit:.1f}")
        outputs = {
            (one["solution"], one["part"]): printed(one)
            for one in other
            if one["verdict"] in ("RAN", "DIFF")
        }
        fooled -= {
            one["solution"]
            for one in real
            if outputs.get((one["solution"], one["part"])) != printed(one)
        }
        if not fooled:
            return False
    return True


def is_checked(result: dict[str, Any]) -> bool:
    return bool(result["verdict"] == "AC" or result.get("reason") == "same output")


def guard(folder: Path, time_limit: str) -> Count:
    count = Count([], [], [], [])
    judge(folder, "init", "--adopt")
    if not (folder / "judge.yaml").exists():
        return count
    table = judge(folder, "record", "--time-limit", time_limit).partition("\n\n")[0]
    statuses = dict(re.split(r"  +", line)[:2] for line in table.splitlines()[2:])
    whole = [name for name, status in statuses.items() if status in _WHOLLY_RECORDED]
    results = results_of(folder, *whole, "--time-limit", time_limit) if whole else []
    answers = folder / "judge-answers.yaml"
    recorded = (
        yaml.load(answers.read_text(), yaml.BaseLoader)["problems"] if answers.exists() else {}
    )
    for day in statuses:
        own = [result for result in results if result["problem"] == day]
        if not own or not all(map(is_checked, own)):
            count.unguarded.append(day)
            continue
        has_answers = all(one["verdict"] == "AC" for one in own)
        (count.by_answers if has_answers else count.by_output).append(day)
        real = [one for one in own if one["case"] == own[0]["case"]]
        if (path := recorded[day][0].get("input")) and is_fooled(folder, day, path, real):
            count.fooled.append(day)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="Keep the copies and the logs here.")
    parser.add_argument("--time-limit", default="3s")
    parser.add_argument("repositories", nargs="+", type=Path)
    arguments = parser.parse_args()
    rows = []
    with workspace() as temporary:
        for repository in arguments.repositories:
            copy = (arguments.keep or temporary).absolute() / repository.name
            shutil.copytree(repository, copy, symlinks=True)
            count = guard(copy, arguments.time_limit)
            print(f"{repository.name}: {json.dumps(count._asdict())}", flush=True)
            rows.append([repository.name, *map(len, count)])
    show(["", "By answers", "By output", "Not guarded", "Same for the decoys"], rows)


if __name__ == "__main__":
    main()

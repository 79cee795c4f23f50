"""How many of the wrong submissions in ICPC packages `judge stress` refutes, with no generator.

python benchmarks/refute.py --given validator|samples|description [--too-slow] PACKAGE...

The search gets a copy of each package with only its samples, one accepted submission and one wrong
one. The package's own validators grade each finding.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from harness import JUDGE, show, workspace

LANGUAGES = (".c", ".cc", ".cpp", ".py")
TOO_SLOW = "time_limit_exceeded"
VALIDATORS = ("input_validators", "input_format_validators")
# So that a wrong submission is refuted for its answers, and not for being in Python.
GENEROUS_SECONDS = 10


class Attempt(NamedTuple):
    verdict: str | None
    is_valid: bool
    rounds: int
    shown: str


def judge(*arguments: object) -> dict[str, Any]:
    command = [*JUDGE, *map(str, arguments), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True)
    report: dict[str, Any] = json.loads(done.stdout) if done.stdout else {"error": done.stderr}
    return report


def passes_samples(package: Path, submission: str) -> bool:
    options = ["-s", submission, "-k", "sample/*", "--time-limit", GENEROUS_SECONDS]
    verdicts = {one["verdict"] for one in judge("run", package, *options).get("results", [])}
    return verdicts == {"AC"}


def submissions(package: Path, kind: str) -> list[str]:
    return sorted(f"{kind}/{path.name}" for path in package.glob(f"submissions/{kind}/*"))


def survey(package: Path, kind: str, folder: Path) -> dict[str, Any]:
    """Find the wrong submissions that pass the samples, a right one, and the time limit."""
    file = folder / f"{package.name}.json"
    known = json.loads(file.read_text()) if file.exists() else {}
    if kind not in known:
        wrong = (name for name in submissions(package, kind) if name.endswith(LANGUAGES))
        known[kind] = [name for name in wrong if passes_samples(package, name)]
    if known[kind] and "right" not in known:
        accepted = submissions(package, "accepted")
        accepted.sort(key=lambda name: not name.endswith(LANGUAGES[:3]))
        known["right"] = next((name for name in accepted if passes_samples(package, name)), None)
    if known[kind] and kind == TOO_SLOW and "limit" not in known:
        (problem,) = judge("run", package, "-s", "accepted/*")["problems"]
        known["limit"] = problem["cases"][0]["time_limit"]
    file.write_text(json.dumps(known))
    return known


def stripped(package: Path, copy: Path, names: list[str], validated: bool) -> Path:
    shutil.rmtree(copy, ignore_errors=True)
    kept = ["problem.yaml", "data/sample", "output_validators", "output_validator", "include"]
    kept += [*(f"submissions/{name}" for name in names), *(VALIDATORS if validated else ())]
    for name in (name for name in kept if (package / name).exists()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (package / name).is_dir() else shutil.copy)(package / name, copy / name)
    return copy


def attempt(
    package: Path, wrong: str, right: str, options: list[object], given: str, folder: Path
) -> Attempt:
    copy = stripped(package, folder / given / package.name, [wrong, right], given == "validator")
    command = ["stress", copy, "-s", wrong, "--no-save", *options]
    report = judge(*command, "--reference", right)
    results = (report.get("finding") or {}).get("results", [])
    if wrong.startswith(TOO_SLOW) and any(result["verdict"] == "WA" for result in results):
        # A wrong answer ended the search. With no reference, none can.
        stripped(package, copy, [wrong], given == "validator")
        report = judge(*command)
    if not (finding := report.get("finding")) or finding["flaky"]:
        return Attempt(None, False, report.get("rounds", 0), (report.get("error") or "")[-200:])
    (folder / "found.txt").write_text(finding["input"])
    grader = stripped(package, folder / "grader" / package.name, [right], validated=True)
    graded = judge("run", grader, "--input", folder / "found.txt", "--time-limit", 60)["results"][0]
    verdict = next(
        result["verdict"] for result in finding["results"] if result["solution"] == wrong
    )
    return Attempt(verdict, graded["verdict"] == "RAN", report["rounds"], finding["input"][:60])


def attempts(arguments: argparse.Namespace, folder: Path) -> Iterator[tuple[str, Attempt]]:
    kind = TOO_SLOW if arguments.too_slow else "wrong_answer"
    for package in arguments.packages:
        description = arguments.descriptions / f"{package.name}.yaml"
        if arguments.given == "description" and not description.exists():
            continue
        known = survey(package, kind, folder)
        if not known[kind] or not (right := known["right"]):
            continue
        options = [
            "--time",
            arguments.time,
            "--shrink-time",
            arguments.shrink_time,
            "--seed",
            arguments.seed,
        ]
        options += ["--time-limit", known["limit"] if arguments.too_slow else GENEROUS_SECONDS]
        options += ["--description", description] if arguments.given == "description" else []
        for wrong in known[kind]:
            title = f"{package.name}/{wrong.partition('/')[2]}"
            if not arguments.only or any(word in title for word in arguments.only):
                yield title, attempt(package, wrong, right, options, arguments.given, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--given", choices=["validator", "samples", "description"], required=True)
    parser.add_argument("--too-slow", action="store_true", help="Take the too slow submissions.")
    parser.add_argument(
        "--descriptions", type=Path, default=Path(__file__).with_name("descriptions")
    )
    parser.add_argument("--time", default="30s")
    parser.add_argument("--shrink-time", default="5s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only", action="append", help="Take the submissions with this in their name."
    )
    parser.add_argument(
        "--keep", type=Path, help="Keep builds and time limits here, for the next run."
    )
    parser.add_argument("packages", nargs="+", type=Path)
    arguments = parser.parse_args()
    done = []
    with workspace() as temporary:
        folder = (arguments.keep or temporary).absolute()
        folder.mkdir(exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(folder / ".cache")
        for title, one in attempts(arguments, folder):
            outcome = (
                f"{one.verdict}{'' if one.is_valid else ' INVALID'}" if one.verdict else "missed"
            )
            print(f"{title:50} {outcome:12} {one.rounds:6} rounds  {one.shown!r}", flush=True)
            done.append(one)
    found = [one for one in done if one.verdict]
    valid = [one for one in found if one.is_valid]
    refuted = [one for one in valid if one.verdict == "TLE" or not arguments.too_slow]
    rows = [
        ["Refuted by a valid input", f"{len(refuted)} of {len(done)}"],
        ["... by a timeout", sum(one.verdict == "TLE" for one in refuted)],
        ["Findings that are valid", f"{len(valid)} of {len(found)}"],
    ]
    if arguments.given == "description":
        files = [arguments.descriptions / f"{package.name}.yaml" for package in arguments.packages]
        settings = [yaml.safe_load(file.read_text()) for file in files if file.exists()]
        lines = [
            sum(len(text.strip().split("\n")) for text in setting.values()) for setting in settings
        ]
        rows.append(
            ["Descriptions, and their median lines", f"{len(lines)}, {statistics.median(lines)}"]
        )
    show([f"Given: {arguments.given}", ""], rows)


if __name__ == "__main__":
    main()

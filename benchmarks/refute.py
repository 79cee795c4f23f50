"""Both errors of `judge stress` with no generator, on the submissions of ICPC packages.

python benchmarks/refute.py --given statement|samples|validator|description [--too-slow] PACKAGE...

The search gets a copy of each package with only its samples, what is given, one accepted submission
as the reference, and one other: each wrong one, and then a second accepted one. The package's own
validators grade each finding. Slow submissions get `stress --slow`, and no reference.
With --log, a run goes on where it stopped, and shards can share it.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from harness import JUDGE, show, workspace

LANGUAGES = (".c", ".cc", ".cpp", ".py")
ACCEPTED, WRONG, TOO_SLOW = "accepted", "wrong_answer", "time_limit_exceeded"
ALWAYS_KEPT = ("problem.yaml", "data/sample", "data/testdata.yaml", "include")
CHECKERS = ("output_validators", "output_validator")
GIVEN = {
    "statement": ("problem_statement", "statement"),
    "validator": ("input_validators", "input_format_validators"),
    "samples": (),
    "description": (),
}
STATUSES = {0: "OK", 1: "FAILED", 3: "UNSURE"}
# So that a wrong submission is refuted for its answers, and not for being in Python.
GENEROUS_SECONDS = 10


class Attempt(NamedTuple):
    given: str
    package: str
    submission: str
    status: str
    rounds: int
    verdict: str | None = None  # On the input that was shown, if one was.
    is_valid: bool = False
    shown: str = ""  # The start of that input, an error, or the slowest run.
    notes: str = ""  # What the report says is in doubt.

    @property
    def line(self) -> str:
        title = f"{self.package}/{self.submission}"
        found = f"{self.verdict}{'' if self.is_valid else ' INVALID'}" if self.verdict else ""
        return f"{title:60} {self.status:7} {found:12} {self.rounds:6} rounds  {self.shown[:60]!r}"


def judge(*arguments: object) -> dict[str, Any]:
    command = [*JUDGE, *map(str, arguments), "--format", "json"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    report: dict[str, Any] = json.loads(done.stdout) if done.stdout else {"error": done.stderr}
    return report | {"status": STATUSES.get(done.returncode, "ERROR")}


def passes_samples(package: Path, submission: str) -> bool:
    options = ["-s", submission, "-k", "sample/*", "--time-limit", GENEROUS_SECONDS]
    verdicts = {one["verdict"] for one in judge("run", package, *options).get("results", [])}
    return verdicts == {"AC"}


def submissions(package: Path, kind: str) -> list[str]:
    return sorted(f"{kind}/{path.name}" for path in package.glob(f"submissions/{kind}/*"))


def survey(package: Path, kind: str, folder: Path) -> dict[str, Any]:
    """Find the reference, the submissions of a kind that pass the samples, and the time limit."""
    file = folder / f"{package.name}.json"
    known = json.loads(file.read_text()) if file.exists() else {}
    accepted = submissions(package, ACCEPTED)
    accepted.sort(key=lambda name: not name.endswith(LANGUAGES[:3]))

    def passing(names: list[str]) -> Iterator[str]:
        return (name for name in names if passes_samples(package, name))

    if kind != ACCEPTED and kind not in known:
        names = [name for name in submissions(package, kind) if name.endswith(LANGUAGES)]
        known[kind] = list(passing(names))
    if (kind == ACCEPTED or known[kind]) and "right" not in known:
        known["right"] = next(passing(accepted), None)
    if kind not in known:
        others = [name for name in accepted if name != known["right"] and name.endswith(LANGUAGES)]
        known[kind] = list(filter(None, [next(passing(others), None)]))
    if known[kind] and kind == TOO_SLOW and "limit" not in known:
        (problem,) = judge("run", package, "-s", "accepted/*")["problems"]
        known["limit"] = problem["cases"][0]["time_limit"]
    file.write_text(json.dumps(known))
    return known


def stripped(package: Path, folder: Path, names: list[str], given: str) -> Path:
    copy = folder / package.name
    shutil.rmtree(copy, ignore_errors=True)
    kept = [*ALWAYS_KEPT, *CHECKERS, *GIVEN[given], *(f"submissions/{name}" for name in names)]
    for name in (name for name in kept if (package / name).exists()):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (package / name).is_dir() else shutil.copy)(package / name, copy / name)
    return copy


def is_valid(package: Path, right: str, text: str, folder: Path) -> bool:
    (file := folder / f"{package.name}.txt").write_text(text)
    # The whole package, since its groups give the validators their flags.
    report = judge("run", package, "-s", right, "--input", file, "--time-limit", 60)
    results = report.get("results", [])
    return [result["verdict"] for result in results] == ["RAN"]


def attempt(
    package: Path, tested: str, right: str, options: list[object], given: str, folder: Path
) -> Attempt:
    copy = stripped(package, folder / given, [tested, right], given)
    # The copy has no secret cases on purpose.
    command = ["stress", copy, "-s", tested, "--no-save", "--allow", "ignored-file", *options]
    report = judge(
        *command, *(["--slow"] if tested.startswith(TOO_SLOW) else ["--reference", right])
    )
    notes = "; ".join(report.get("not_checked", []))
    made = Attempt(given, package.name, tested, report["status"], report.get("rounds", 0))
    if not (finding := report.get("finding")):
        slowest = report.get("slowest")
        closest = f"{slowest['cpu_ms']:.0f}ms: {slowest['shape']}" if slowest else ""
        return made._replace(shown=(report.get("error") or closest)[-200:], notes=notes)
    verdict = next(one["verdict"] for one in finding["results"] if one["solution"] == tested)
    text = finding.get("valid_input") or finding["input"]  # The one that the status rests on.
    return made._replace(
        verdict="FLAKY" if finding["flaky"] else verdict,
        is_valid=is_valid(package, right, text, folder),
        shown=text[:400],
        notes=notes,
    )


def attempts(arguments: argparse.Namespace, folder: Path, done: list[Attempt]) -> Iterator[Attempt]:
    """Make the attempts that are not among those done."""
    shard, shards = map(int, arguments.shard.split("/"))
    skipped = {(one.package, one.submission) for one in done}
    for package in arguments.packages[shard - 1 :: shards]:
        description = arguments.descriptions / f"{package.name}.yaml"
        if arguments.given == "description" and not description.exists():
            continue
        for kind in arguments.kinds:
            known = survey(package, kind, folder)
            if not known[kind] or not (right := known["right"]):
                continue
            options = ["--time", arguments.time, "--shrink-time", arguments.shrink_time]
            options += ["--seed", arguments.seed]
            options += ["--time-limit", known["limit"] if kind == TOO_SLOW else GENEROUS_SECONDS]
            options += ["--jobs", arguments.jobs] if arguments.jobs else []
            options += ["--description", description] if arguments.given == "description" else []
            for tested in known[kind]:
                title = f"{package.name}/{tested.partition('/')[2]}"
                is_wanted = not arguments.only or any(word in title for word in arguments.only)
                if is_wanted and (package.name, tested) not in skipped:
                    yield attempt(package, tested, right, options, arguments.given, folder)


def logged(arguments: argparse.Namespace) -> list[Attempt]:
    log, names = arguments.log, {package.name for package in arguments.packages}
    lines = log.read_text().splitlines() if log and log.exists() else []
    return [
        one
        for one in (Attempt(**json.loads(line)) for line in lines)
        if one.given == arguments.given and one.package in names
        if one.submission.partition("/")[0] in arguments.kinds
    ]


def figures(done: list[Attempt]) -> list[list[object]]:
    def share(among: list[Attempt], counts: Callable[[Attempt], object]) -> str:
        number = sum(bool(counts(one)) for one in among)
        return f"{number} of {len(among)} ({number / len(among):.0%})" if among else "none"

    def is_refuted(one: Attempt) -> bool:
        is_slow = one.submission.startswith(TOO_SLOW)
        return one.is_valid and (one.verdict == "TLE" if is_slow else one.verdict != "FLAKY")

    right = [one for one in done if one.submission.startswith(ACCEPTED)]
    wrong = [one for one in done if one not in right]
    failed = [one for one in done if one.status == "FAILED"]
    return [
        ["Wrong solutions shown a valid failing input", share(wrong, is_refuted)],
        ["... and called FAILED", share(wrong, lambda a: is_refuted(a) and a.status == "FAILED")],
        ["Wrong solutions that end as OK", share(wrong, lambda a: a.status == "OK")],
        ["Findings that are valid", share([a for a in done if a.verdict], lambda a: a.is_valid)],
        ["Findings called FAILED that are valid", share(failed, lambda a: a.is_valid)],
        [
            "Accepted solutions that end as OK, or fail on a valid input",
            share(right, lambda a: a.status == "OK" or a.is_valid),
        ],
        [
            "Accepted solutions called FAILED on an invalid input",
            share(right, lambda a: a.status == "FAILED" and not a.is_valid),
        ],
        ["Accepted solutions that end as UNSURE", share(right, lambda a: a.status == "UNSURE")],
        ["Searches that could not be made", share(done, lambda a: a.status == "ERROR")],
    ]


def description_lines(arguments: argparse.Namespace) -> list[object]:
    files = [arguments.descriptions / f"{package.name}.yaml" for package in arguments.packages]
    settings = [yaml.safe_load(file.read_text()) for file in files if file.exists()]
    lines = [sum(len(text.strip().split("\n")) for text in one.values()) for one in settings]
    return ["Descriptions, and their median lines", f"{len(lines)}, {statistics.median(lines)}"]


def parsed_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--given", choices=GIVEN, required=True)
    for option, kind in (("--too-slow", TOO_SLOW), ("--wrong", WRONG), ("--accepted", ACCEPTED)):
        text = f"Take the submissions in {kind}/. Default: the wrong and the accepted ones."
        add(option, dest="kinds", action="append_const", const=kind, help=text)
    add("--descriptions", type=Path, default=Path(__file__).with_name("descriptions"))
    add("--time", default="30s")
    add("--shrink-time", default="5s")
    add("--seed", type=int, default=1)
    add("--jobs", type=int, help="For each search. Default: all cores.")
    add("--shard", default="1/1", metavar="K/N", help="Take every Nth package, from the Kth.")
    add("--only", action="append", help="Take the submissions with this in their name.")
    add("--keep", type=Path, help="Keep builds and time limits here, for the next run.")
    add("--log", type=Path, help="Add each attempt to this file, and skip those that it has.")
    add("packages", nargs="+", type=Path)
    arguments = parser.parse_args()
    arguments.kinds = arguments.kinds or [WRONG, ACCEPTED]
    return arguments


def main() -> None:
    arguments, done = parsed_arguments(), []
    with workspace() as temporary:
        folder = (arguments.keep or temporary).absolute()
        folder.mkdir(exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(folder / ".cache")
        for one in attempts(arguments, folder, logged(arguments)):
            print(one.line, flush=True)
            done.append(one)
            if arguments.log:
                with arguments.log.open("a") as log:
                    log.write(json.dumps(one._asdict()) + "\n")
    rows = figures(logged(arguments) if arguments.log else done)
    rows += [description_lines(arguments)] if arguments.given == "description" else []
    show([f"Given: {arguments.given}", ""], rows)


if __name__ == "__main__":
    main()

"""How many real wrong submissions are caught by the cases that `judge audit --fix` writes.

python benchmarks/audit.py [--time 120s] [--keep DIR] PACKAGE...

The audit gets a copy of each ICPC package with only its samples, its validators and one accepted
submission. The package's other submissions are then judged on the new cases.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from harness import JUDGE, show, workspace
from refute import GENEROUS_SECONDS, judge, passes_samples, stripped, submissions, survey


def audited(package: Path, right: str, folder: Path, seconds: str) -> dict[str, Any]:
    """Audit on one core. The new cases are left in `folder`."""
    copy = stripped(package, folder, [right], "validator")
    options = ["--fix", "--time", seconds, "--time-limit", str(GENEROUS_SECONDS), "-j1"]
    command = [*JUDGE, "audit", str(copy), *options, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    report: dict[str, Any] = json.loads(done.stdout) if done.stdout else {"error": done.stderr}
    (folder / "audit.json").write_text(json.dumps(report))
    return report


def failure(package: Path, submission: str, cases: Path) -> str | None:
    """Give a submission's verdict on the new cases, if that is not AC. A timeout comes last."""
    options = ["-s", submission, "--cases", cases, "--time-limit", GENEROUS_SECONDS, "-j1"]
    report = judge("run", package, *options) if cases.exists() else {}
    verdicts = {one["verdict"] for one in report.get("results", [])} - {"AC", "SKIP"}
    return min(verdicts, key=["WA", "RE", "OLE", "MLE", "TLE", "JE", "CE"].index, default=None)


def measure(package: Path, folder: Path, arguments: argparse.Namespace) -> dict[str, Any] | None:
    known = survey(package, "wrong_answer", folder)
    if not known["wrong_answer"] or not known["right"]:
        return None
    (own := folder / "audits" / package.name).mkdir(parents=True)
    report = audited(package, known["right"], own, arguments.time)
    cases = own / "regressions.yaml"
    accepted = [] if arguments.wrong_only else submissions(package, "accepted")
    accepted = [name for name in accepted if passes_samples(package, name)]
    found = {
        "cases": len(report.get("saved", [])),
        "wrong": {name: failure(package, name, cases) for name in known["wrong_answer"]},
        "accepted": {name: failure(package, name, cases) for name in accepted},
    }
    print(package.name, json.dumps(found), report.get("error", "")[-300:], flush=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time", default="120s")
    parser.add_argument("--wrong-only", action="store_true", help="Skip the accepted submissions.")
    parser.add_argument("--keep", type=Path, help="Keep the builds and the new cases here.")
    parser.add_argument("packages", nargs="+", type=Path)
    arguments = parser.parse_args()
    with workspace() as temporary, ThreadPoolExecutor(os.cpu_count()) as pool:
        folder = (arguments.keep or temporary).absolute()
        folder.mkdir(exist_ok=True)
        os.environ["XDG_CACHE_HOME"] = str(folder / ".cache")
        packages = [path.absolute() for path in arguments.packages]
        done = list(
            filter(None, pool.map(partial(measure, folder=folder, arguments=arguments), packages))
        )
    wrong, accepted = (
        [v for one in done for v in one[kind].values()] for kind in ("wrong", "accepted")
    )
    caught = [verdict for verdict in wrong if verdict not in (None, "JE", "CE")]
    cases = [one["cases"] for one in done]
    rows = [
        ["Wrong submissions caught", f"{len(caught)} of {len(wrong)}"],
        ["... only by a timeout", caught.count("TLE")],
        ["Accepted submissions that fail", f"{sum(map(bool, accepted))} of {len(accepted)}"],
        ["... only by a timeout", accepted.count("TLE")],
        ["New cases: the median, and the most", f"{statistics.median(cases)}, {max(cases)}"],
    ]
    show([f"{len(done)} problems", ""], rows)


if __name__ == "__main__":
    main()

"""`judge run` on problem packages, in turn with problemtools' `verifyproblem`.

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verifyproblem", default="verifyproblem")
    parser.add_argument("packages", nargs="+", type=Path)
    arguments = parser.parse_args()
    rows = []
    with workspace() as folder:
        for package in arguments.packages:
            shutil.rmtree(folder / ".cache", ignore_errors=True)
            ours = [*JUDGE, "run", package, "--format", "json"]
            (first, _), (again, printed) = timed(ours), timed(ours)
            report = json.loads(printed)
            ran = {
                result["solution"] for result in report["results"] if result["verdict"] != "SKIP"
            }
            right = sum(one["ok"] for one in report["solutions"] if one["solution"] in ran)
            theirs, log = timed([arguments.verifyproblem, package, "-p", "submissions"])
            judged = len(re.findall(r"\) OK\b", log))
            comparison = [
                f"{theirs:.1f} s ({judged})",
                f"{theirs / first:.1f}x, {theirs / again:.1f}x",
            ]
            counts = f"{right} of {len(ran)}", len(report["solutions"]) - len(ran)
            rows.append(
                [
                    package.name,
                    *counts,
                    f"{first:.1f} s, {again:.1f} s",
                    *(comparison if judged else ["judges none", ""]),
                ]
            )
    show(
        [
            "Package",
            "As declared",
            "Skipped",
            "judge: first run, cached",
            "verifyproblem (submissions OK)",
            "As fast",
        ],
        rows,
    )


if __name__ == "__main__":
    main()

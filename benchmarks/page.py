"""The size of an HTML report of 300 solutions on 100 cases, and how soon it shows.

python benchmarks/page.py    (it needs the browsers of tests/browsers.py)
"""

from __future__ import annotations

import statistics
import subprocess
import sys
import time
from pathlib import Path

from harness import JUDGE, show, workspace, write

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import browsers

ROUNDS = 5


def report(folder: Path, solutions: int, cases: int) -> Path:
    """Half of the solutions fail, and each of those with answers of its own."""
    files = {f"solutions/p/s{n}.sh": f"read a; echo $((a + {n % 2 * n}))" for n in range(solutions)}
    files["cases/p.yaml"] = "cases:\n" + "".join(
        f"- {{input: {n * 1000}, expected: {n * 1000}}}\n" for n in range(cases)
    )
    write(folder, files)
    subprocess.run([*JUDGE, "run", "--report", "r.html"], cwd=folder, capture_output=True)
    return folder / "r.html"


def seconds_to_show(page: browsers.Page, path: Path) -> float:
    page.driver.get("about:blank")
    started = time.perf_counter()
    page.driver.get(path.as_uri())
    page.one("[aria-label=runs] td")
    page.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    return time.perf_counter() - started


def main() -> None:
    with workspace() as folder:
        paths = {"10": report(folder / "a", 2, 5), "30,000": report(folder / "b", 300, 100)}
        rows = [[name, f"{path.stat().st_size / 1024:,.0f} KB"] for name, path in paths.items()]
        for name in browsers.PROGRAMS:
            with browsers.start(name) as driver:
                page = browsers.Page(driver)
                rounds = [[seconds_to_show(page, p) for p in paths.values()] for _ in range(ROUNDS)]
            for row, times in zip(rows, zip(*rounds, strict=True), strict=True):
                row.append(f"{statistics.median(times):.2f} s")
    show(["Results", "Size", *browsers.PROGRAMS], rows)


if __name__ == "__main__":
    main()

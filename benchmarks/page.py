"""The size of an HTML report of 10,000 results, half of them failures, and how soon it shows.

python benchmarks/page.py    (it needs chromium)
"""

from __future__ import annotations

import shutil
import subprocess
import time

from harness import JUDGE, show, workspace, write
from playwright.sync_api import sync_playwright

PRINT = '#include <stdio.h>\nint main() { int n; scanf("%%d", &n); printf("%%d\\n", n + %d); }'


def main() -> None:
    rows = []
    with workspace() as folder, sync_playwright() as playwright:
        write(folder, {f"solutions/p/off_by_{n}.c": PRINT % n for n in (0, 1)})
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for results in (10, 10_000):
            cases = "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(results // 2))
            write(folder, {"cases/p.yaml": "cases:\n" + cases})
            subprocess.run([*JUDGE, "run", "--report", "r.html"], cwd=folder, capture_output=True)
            page, started = browser.new_page(), time.perf_counter()
            page.goto((folder / "r.html").as_uri())
            page.wait_for_selector("figure path.s0")
            seconds, size = time.perf_counter() - started, (folder / "r.html").stat().st_size
            rows.append([f"{results:,}", f"{size / 2**20:.2f} MB", f"{seconds:.2f} s"])
    show(["Results", "Size", "Opens in"], rows)


if __name__ == "__main__":
    main()

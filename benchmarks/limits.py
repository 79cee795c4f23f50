"""How far past a limit a run gets, and peak memory beside GNU time's.

python benchmarks/limits.py
"""

from __future__ import annotations

import json
import subprocess

from harness import JUDGE, show, workspace, write

HEADERS = "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
TOUCH = "int main() { for (int i = 0; i < %d; i++) memset(malloc(1 << 20), 1, 1 << 20); }"
SOURCES = {
    "spin": "int main() { for (volatile long i = 0; i < 5000000000; i++); }",
    "sleep": "int main() { sleep(5); }",
    "grow": TOUCH % 1000,
    "small": "int main() {}",
    "large": TOUCH % 100,
}


def main() -> None:
    with workspace() as folder:
        write(folder, {f"solutions/p/{name}.c": HEADERS + text for name, text in SOURCES.items()})
        cases = (
            "time_limit: 500ms\nmemory_limit: 128MB\ncases:\n"
            + '- {input: "", expected: ""}\n' * 10
        )
        write(folder, {"cases/p.yaml": cases, "languages.yaml": "c: {flags: -O0}"})
        command = [*JUDGE, "run", "--exhaustive", "--format", "json"]
        results = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)[
            "results"
        ]

        def most(solution: str, figure: str) -> float:
            return float(max(r[figure] for r in results if r["solution"] == solution))

        rows = [
            ["CPU time past the limit", f"{most('spin', 'cpu_ms') - 500:.0f} ms"],
            ["Wall-clock time past the backstop", f"{most('sleep', 'wall_ms') - 1500:.0f} ms"],
            ["Memory past the limit", f"{most('grow', 'memory_kib') / 1024 - 128:.0f} MB"],
        ]
        for name in ("small", "large"):
            subprocess.run(["gcc", f"solutions/p/{name}.c", "-o", name], cwd=folder, check=True)
            timed = subprocess.run(
                ["time", "-f", "%M", f"./{name}"], cwd=folder, capture_output=True
            )
            theirs = int(timed.stderr) / 1024
            gap = most(name, "memory_kib") / 1024 - theirs
            rows.append([f"Peak memory, less GNU time's {theirs:.1f} MB", f"{gap:+.1f} MB"])
    show(["Worst of 10 runs", "Measured"], rows)


if __name__ == "__main__":
    main()

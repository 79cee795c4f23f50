"""What isolation costs, on programs that do almost nothing.

python benchmarks/untrusted.py    (it needs gcc)
"""

from __future__ import annotations

import sys
from pathlib import Path

from harness import JUDGE, Command, medians, show, workspace, write

CASES, AUTHORS, TEXTS = 300, 20, 100
# The comment makes each author's source differ from the others.
SOURCES = {
    "c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n); } // ',
    "py": "print(input()) # ",
}
CHECK_MANY = """
import sys, judge
language, source, count, mode = sys.argv[1:]
cases = [(str(n), str(n)) for n in range(3)]
texts = ((source + str(n), language, cases) for n in range(int(count)))
assert all(report.ok for _, report in judge.check_many(texts, untrusted=mode == "--untrusted"))
"""
REFUSING = Path(__file__).resolve().parent.parent / "tests" / "refusing.py"
KERNELS: dict[str, Command] = {"yes": [], "no": [sys.executable, REFUSING, "namespaces"]}


def workloads(folder: Path, ending: str) -> dict[str, Command]:
    source = SOURCES[ending]
    write(folder, {f"solutions/p/{ending}.{ending}": source})
    write(folder, {f"{ending}-class/s{n}/main.{ending}": f"{source}{n}" for n in range(AUTHORS)})
    texts = TEXTS if ending == "py" else TEXTS // 4
    return {
        f"one solution, {CASES} cases": [*JUDGE, "run", "p", "-s", ending],
        f"{AUTHORS} authors, 30 cases": [*JUDGE, "run", "few", "-s", f"{ending}-class"],
        f"check_many, {texts} sources, 3 cases": [
            sys.executable,
            "-c",
            CHECK_MANY,
            ending,
            source,
            str(texts),
        ],
    }


def main() -> None:
    rows = []
    with workspace() as folder:
        for name, count in (("p", CASES), ("few", 30)):
            cases = "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(count))
            write(folder, {f"cases/{name}.yaml": "cases:\n" + cases})
        for ending in SOURCES:
            for work, command in workloads(folder, ending).items():
                for has_namespaces, prefix in KERNELS.items():
                    pair = [[*prefix, *command, mode] for mode in ("--trusted", "--untrusted")]
                    usual, isolated = medians(pair, folder, rounds=3)
                    figures = f"{usual:.2f} s", f"{isolated:.2f} s", f"{isolated / usual:.2f}x"
                    rows.append([ending, work, has_namespaces, *figures])
    show(["Language", "Work", "Namespaces", "Trusted", "Isolated", "Ratio"], rows)


if __name__ == "__main__":
    main()

"""How much longer loading takes for ten times the solutions, loose sources or authors.

python benchmarks/loading.py [SMALL]

The time for a single one is taken off first, since starting up would hide the growth.
"""

from __future__ import annotations

import sys

from harness import JUDGE, medians, show, workspace, write

SUM = "import sys\nprint(sum(map(int, input().split())))\n"
CASE = {"1.in": "2 3\n", "1.out": "5\n"}
ROUNDS = 5

Work = tuple[dict[str, str], list[str]]  # The files, and the command's arguments.


def solutions(top: str, size: int) -> Work:
    files = {f"solutions/p/s{number}.py": SUM for number in range(size)}
    files |= {f"cases/p/{name}": text for name, text in CASE.items()}
    return files, ["run", "-C", top, "-s", "s0"]


def loose_sources(top: str, size: int) -> Work:
    files = {f"s{number}.py": SUM for number in range(size)}
    files |= {f"s{number}-{name}": text for number in range(size) for name, text in CASE.items()}
    return files, ["list", top]


def authors(top: str, size: int) -> Work:
    files = {f"class/author{number}/main.py": f"{SUM}# {number}\n" for number in range(size)}
    files |= {f"tests/{name}": text for name, text in CASE.items()}
    return files, ["list", "--cases", f"{top}/tests", "-s", f"{top}/class"]


def main() -> None:
    small = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    rows = []
    for make in (solutions, loose_sources, authors):
        with workspace() as folder:
            commands = []
            for size in (1, small, 10 * small):
                files, arguments = make(f"n{size}", size)
                write(folder / f"n{size}", files)
                commands.append([*JUDGE, *arguments])
            start, few, many = medians(commands, folder, ROUNDS)
        times = (f"{seconds:.2f} s" for seconds in (start, few, many))
        ratio = (many - start) / (few - start)
        rows.append([make.__name__.replace("_", " "), *times, f"{ratio:.1f}x"])
    show(["Loading", "1", f"{small:,}", f"{10 * small:,}", "Ratio, without start-up"], rows)


if __name__ == "__main__":
    main()

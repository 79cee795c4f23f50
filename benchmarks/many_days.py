"""Ten years of Advent of Code in one repository: a full run, and a second one with `--reuse`."""

from __future__ import annotations

from harness import JUDGE, medians, seconds, show, workspace, write

SCRIPT = """\
from pathlib import Path
from common.parsing import numbers

values = numbers(Path(__file__).with_name("input.txt").read_text())
print("Part 1:", sum(values) * {day})
print("Part 2:", max(values) + {year})
"""


def main() -> None:
    files = {"common/parsing.py": "def numbers(text):\n    return list(map(int, text.split()))\n"}
    for year in range(2015, 2025):
        for day in range(1, 26):
            folder = f"{year}/day{day:02}"
            files[f"{folder}/solution.py"] = SCRIPT.format(year=year, day=day)
            files[f"{folder}/input.txt"] = "".join(f"{n * day + year}\n" for n in range(2000))
    with workspace() as top:
        write(folder := top / "advent", files)
        rows = [
            [f"judge {command}", f"{seconds([*JUDGE, *command.split()], folder):.2f} s"]
            for command in ("init --adopt", "record")
        ]
        full, reused = medians([[*JUDGE, "run"], [*JUDGE, "run", "--reuse"]], folder, rounds=3)
    rows.append(["judge run", f"{full:.2f} s"])
    rows.append(["judge run --reuse", f"{reused:.2f} s, {full / reused:.1f}x as fast"])
    show(["250 days", "Time"], rows)


if __name__ == "__main__":
    main()

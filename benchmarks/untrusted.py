"""What --untrusted costs, on programs that do almost nothing.

python benchmarks/untrusted.py    (it needs gcc)
"""

from __future__ import annotations

from harness import JUDGE, medians, show, workspace, write

CASES = 300
SOURCES = {
    "c.c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", n); }',
    "python.py": "print(input())",
}


def main() -> None:
    rows = []
    with workspace() as folder:
        cases = "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(CASES))
        write(folder, {f"solutions/p/{name}": text for name, text in SOURCES.items()})
        write(folder, {"cases/p.yaml": "cases:\n" + cases})
        for name in ("c", "python"):
            command = [*JUDGE, "run", "-s", name]
            usual, isolated = medians([command, [*command, "--untrusted"]], folder, rounds=3)
            added = f"{1000 * (isolated - usual) / CASES:.0f} ms"
            rows.append(
                [name, f"{usual:.2f} s", f"{isolated:.2f} s", f"{isolated / usual:.1f}x", added]
            )
    show([f"{CASES} runs", "Usual", "--untrusted", "Ratio", "Added to each run"], rows)


if __name__ == "__main__":
    main()

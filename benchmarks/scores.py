"""What generated cases cost on a second run, and how often a comparison of scores is right.

python benchmarks/scores.py
"""

from __future__ import annotations

from collections import Counter
from random import Random

from harness import JUDGE, medians, seconds, show, workspace, write

from judge.model.objective import Objective
from judge.stats.score_leads import mean_lead

TRIALS = 10_000
PROJECT = {
    "cases/gen.py": "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.random())\n",
    "cases/valid.py": "float(input())\n",
    "cases/reference.py": "print(input())\n",
    "cases/p.yaml": "reference: reference.py\nvalidator: valid.py\n"
    "cases: [{generate: 'gen.py {seed}', seeds: 1..1000}]\n",
    "solutions/p/copy.c": "#include <stdio.h>\n"
    "int main() { for (int c; (c = getchar()) >= 0;) putchar(c); }\n",
}


def verdicts(gain: float, cases: int) -> Counter[str]:
    """Compare scores that each have 3% of noise, on cases that differ a thousandfold."""
    found: Counter[str] = Counter()
    for random in map(Random, range(TRIALS)):
        sizes = (10 ** random.uniform(2, 5) for _ in range(cases))
        pairs = ((s * gain * random.gauss(1, 0.03), s * random.gauss(1, 0.03)) for s in sizes)
        found[mean_lead([Objective.MAXIMIZE.lead(*pair) for pair in pairs]).verdict] += 1
    return found


def main() -> None:
    with workspace() as folder:
        write(folder, PROJECT)
        first = seconds([*JUDGE, "run"], folder)
        seconds([*JUDGE, "export", "p", "stored/cases/p"], folder)
        write(folder, {"stored/solutions/p/copy.c": PROJECT["solutions/p/copy.c"]})
        again, stored = medians([[*JUDGE, "run"], [*JUDGE, "run", "-C", "stored"]], folder, 5)
    times = {"The first run": first, "A second run": again, "The same cases as files": stored}
    rows = [[name, f"{time:.2f} s", f"{time / stored:.2f}x"] for name, time in times.items()]
    show(["1,000 generated cases", "Time", "Ratio"], rows)
    rows = []
    for gain, cases in ((1, 10), (1, 100), (1.02, 100)):
        found = verdicts(gain, cases)
        shares = [f"{found[one] / TRIALS:.1%}" for one in ("better", "tie", "worse")]
        rows.append([f"{gain - 1:.0%}", str(cases), *shares])
    show(["True gain", "Cases", "Better", "Tie", "Worse"], rows)


if __name__ == "__main__":
    main()

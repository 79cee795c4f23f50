"""Each guide, followed from an empty folder: its files are written, and its commands are run."""

import re
import subprocess

import pytest
from driver import ROOT, environment, need, need_sandbox


@pytest.mark.parametrize(
    ("guide", "statuses", "phrases"),
    [
        (
            "advent-of-code",
            [0, 0, 0, 1, 0, 0, 0],
            [
                "saved 2 answers",
                "expected 30, got 32",
                "part 2: 800\n",
                "recorded  3       800",
                "(6 AC,",
            ],
        ),
        (
            "contest",
            [1, 0, 1, 0, 0],
            [
                "expected 3999999999",
                "1 example, time limit 2s, memory limit 256MB",
                "1 <= n <= 10^5",
                "Saved as",
                "of the 2s limit",
                "  | 1\n  | -1\n",
                "(2 AC,",
                "SLOWEST  a: ",
            ],
        ),
        ("class", [0, 0, 1, 1, 1], ["expected -3, got 3", "only note.txt", "6 reused"]),
        ("heuristic", [0, 0, 1], ["BETTER  heavy_first", "30 reused", "NEW BEST", "WORSE"]),
    ],
)
def test_following_a_guide(space, guide, statuses, phrases):
    need_sandbox("namespaces") if guide == "class" else need("g++")
    text = (ROOT / f"docs/guide-{guide}.md").read_text()
    runs = []
    for prose, language, body in re.findall(r"(.*?)```(\w*)\n(.*?)```", text, re.DOTALL):
        if language == "sh":
            options = {
                "cwd": space.root,
                "env": environment(),
                "capture_output": True,
                "text": True,
            }
            runs.append(subprocess.run(["sh", "-ec", body], **options))
        elif language:
            space.write({re.findall(r"`([\w/-]+\.\w+)`", prose)[-1]: body})
    printed = "".join(run.stdout + run.stderr for run in runs)
    assert [run.returncode for run in runs] == statuses, printed
    assert all(phrase in printed for phrase in phrases), printed

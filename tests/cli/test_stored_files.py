"""Files that the second release (d1afc9b) wrote. Never make them again."""

import json
import shutil

import pytest
from driver import ROOT

RELEASED = ROOT / "tests/data/release-2"


def copied(space, project):
    shutil.copytree(RELEASED / project, space.root, dirs_exist_ok=True)
    return space


def is_within(old, new):
    """Whether every value that was saved is still there. A later release may add fields."""
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("report", ["days/run.json", "contest/before.json", "contest/after.json"])
def test_a_report_opens_whole(space, report):
    saved = json.loads((RELEASED / report).read_text())
    opened = space.judge("report", RELEASED / report, "--format", "json").json
    assert saved.pop("ignored") == []
    assert [key for key in saved if not is_within({key: saved[key]}, opened)] == []


def test_a_file_that_a_report_ignored_becomes_a_gap(space):
    opened = space.judge("report", RELEASED / "contest/ignored.json", "--format", "json")
    (gap,) = opened.json["unsure"]
    assert (opened.status, gap["kind"]) == (3, "ignored-file")
    assert "cases/largest/lost.out" in gap["text"]


def test_the_layout_and_the_recorded_answers_guard_every_day(space):
    answers = copied(space, "days").read("judge-answers.yaml")
    outcome = space.run("--baseline", "run.json")
    assert outcome.verdicts == {"day01": "AC AC", "day02": "RAN RAN", "day03": "AC AC"}
    assert (outcome.status, outcome.json["changes"]["items"]) == (0, [])
    space.judge("record")
    assert space.read("judge-answers.yaml") == answers

    space.write({"common.py": space.read("common.py").replace("int(line)", "int(line) + 1")})
    assert space.run().verdicts == {"day01": "WA WA", "day02": "DIFF DIFF", "day03": "WA AC"}


def test_the_best_scores_still_count(space):
    best = copied(space, "contest").read("cases/scales/best-scores.json")
    (space.root / "solutions/scales/greedy.py").unlink()
    (problem,) = space.run("scales").json["problems"]
    assert [case["best_score"] for case in problem["cases"]] == [1789, 1949, 1740, 19]
    assert space.read("cases/scales/best-scores.json") == best


def test_the_saved_cases_still_catch_the_bug(space):
    outcome = copied(space, "contest").run("largest")
    assert [result["case"] for result in outcome.results[::2]] == [
        "sample",
        "stress-cf1f2f9e",
        "tie",
    ]
    assert outcome.verdicts == {"from_zero": "AC WA AC", "right": "AC AC RAN"}

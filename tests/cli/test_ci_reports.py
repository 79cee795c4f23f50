"""Baselines, shards, and the files that other programs read."""

import csv
import json
from xml.etree import ElementTree

import pytest
from driver import ROOT, SUM

CASES = "cases:\n" + "".join(f"- {{input: {n} 1, expected: {n + 1}}}\n" for n in range(7))


def wrong_on(*firsts):
    return f"a, b = map(int, input().split()); print(a + b + (a in {firsts}))"


def test_only_what_got_worse_fails_against_a_baseline(space):
    space.problem(
        CASES + "- {name: open, input: 9 9}\n- {name: old, input: 0 0}", a_py=wrong_on(0, 1)
    )
    assert space.run("--report", "old.json").status == 1
    space.problem(
        CASES + "- {name: open, input: 9 9}\n- {name: added, input: 8 8}", a_py=wrong_on(1, 9)
    )
    better = space.run("--baseline", "old.json")
    assert better.status == 3  # Nothing can tell whether its new outputs are right.
    space.run("--report", "new.json")
    assert space.run("--baseline", "new.json").status == 0
    assert [(item["kind"], item["case"]) for item in better.json["changes"]["items"]] == [
        ("fixed", "1"),
        ("still failing", "2"),
        ("output changed", "open"),
        ("new", "added"),
        ("gone", "old"),
    ]
    worse = space.write({"solutions/p/a.py": wrong_on(1, 2)}).judge("run", "--baseline", "old.json")
    assert worse.status == 1 and "newly failing: 1\n  p/a on 3: AC -> WA\n" in worse.out


def essence(outcome):
    results = [(r["solution"], r["case"], r["verdict"]) for r in outcome.results]
    return results, outcome.json["solutions"], outcome.status


@pytest.mark.parametrize(
    ("settings", "source"),
    [
        ("solutions: {b: {expect: WA}}", wrong_on(3)),
        ("solutions: {b: {expect: WA}}", SUM),
        ("- {input: 5 5}", wrong_on(5)),
        (
            "- {input: 5 5, expected: 10}\n" * 7 + "time_limit: 50ms",
            "import time\nwhile time.process_time() < 9: pass",
        ),
    ],
)
def test_merged_shards_are_the_unsplit_run(space, settings, source):
    space.problem(CASES + settings, a_sh="read a b; echo $((a + b))", b_py=source)
    shards = [space.run("--shard", f"{n}/3", "--report", f"{n}.json") for n in (1, 2, 3)]
    sizes = [len(shard.results) for shard in shards]
    assert max(sizes) - min(sizes) <= 2
    merged = space.judge("report", "3.json", "1.json", "2.json", "--format", "json")
    assert essence(merged) == essence(space.run())


def test_a_missing_foreign_or_repeated_shard_is_named(space):
    space.problem(a_py=SUM)
    assert [space.run("--shard", f"{n}/3", "--report", f"{n}.json").status for n in (1, 3)] == [
        0,
        0,
    ]
    partial = space.judge("report", "1.json", "3.json")
    assert partial.status == 2 and "shard 2/3 is missing" in partial.out
    space.problem(CASES).run("--shard", "2/3", "--report", "2.json")
    assert "another run" in space.judge("report", "1.json", "2.json", "3.json").err
    assert (
        "also has"
        in space.write({"c.json": space.read("1.json")}).judge("report", "1.json", "c.json").err
    )


def test_a_saved_run_renders_as_it_did(space):
    ran = space.problem(CASES, a_py=wrong_on(1), b_py="1 / 0").judge("run", "--report", "r.json")
    assert space.judge("report", "r.json").out == ran.out


def test_a_report_of_format_1_opens_whole(space):
    """The file was written by the first release. Never regenerate it."""
    saved = ROOT / "tests/data/report-format-1.json"
    outcome = space.judge("report", saved, "--format", "json")
    for old, new in zip(json.loads(saved.read_text())["results"], outcome.results, strict=True):
        assert new.items() >= old.items()
    assert outcome.status == 1


@pytest.mark.parametrize(
    ("damage", "phrase"),
    [
        (lambda text: text[:200], "corrupt"),
        (lambda text: text.replace('"AC"', '"OK"'), "corrupt"),
        (lambda text: text.replace('"case": "a"', '"case": "b"'), "corrupt"),
        (lambda text: text.replace('"memory_kib": ', '"memory_kib": "", "x": '), "corrupt"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
        (lambda text: "[]", "not one of"),
    ],
)
def test_a_bad_report_is_refused_by_name(space, damage, phrase):
    space.write({"r.json": damage(space.problem(a_py=SUM).run().out)})
    for command in (("report", "r.json"), ("run", "--baseline", "r.json")):
        outcome = space.judge(*command)
        assert outcome.status == 2 and "r.json: " in outcome.err and phrase in outcome.err


def test_junit_and_csv_hold_whatever_was_printed(space):
    cases = (
        'cases:\n- {name: "=1+1", input: x, expected: y}\n- {name: "007", input: y, expected: y}\n'
    )
    hostile = r"import os; os.write(1, b'@\0]]>&<\x1b\xff\xef\xbf\xbe,\"\n=2' if input() == 'x' else b'y')"
    space.problem(
        cases + "solutions: {b: {expect: WA}, c: {expect: WA}}",
        a_py=hostile,
        b_py=hostile,
        c_sh="echo y",
    )
    space.run("--report", "r.xml", "--report", "r.csv")
    root = ElementTree.parse(space.root / "r.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors")] == ["7", "2", "0"]
    assert set(root.attrib) == {"name", "tests", "failures", "errors", "time"}
    assert [suite.get("skipped") for suite in root] == ["0", "1", "0"]
    assert r"@\x00]]>&<\x1b\xff\ufffe" in root.find(".//failure").text
    with open(space.root / "r.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["case"] for row in rows[::3]] == ["'=1+1", "'007"]
    assert rows[0]["output"].startswith("'@") and rows[0]["verdict"] == "WA"


def test_a_moved_case_or_a_lost_part_does_not_hide_a_regression(space):
    space.problem("cases: [{input: 1, expected: 1}, {input: 2, expected: 2}]", a_sh="echo 1").run(
        "--report", "old.json"
    )
    space.problem("cases: [{input: 2, expected: 2}, {input: 1, expected: 1}]", a_sh="echo 2")
    assert space.run("--baseline", "old.json").status == 1
    both = "def part1(text): return 1\ndef part2(text): return 2"
    space.problem("cases: [{input: x, expected: {part1: 1, part2: 2}}]", b_py=both).run(
        "-s", "b", "--report", "old.json"
    )
    assert (
        space.write({"solutions/p/b.py": both.replace("part2", "part_2")})
        .run("-s", "b", "--baseline", "old.json")
        .status
        == 1
    )


def test_shards_of_different_sources_do_not_merge(space):
    space.problem(CASES, a_py=SUM).run("--shard", "1/2", "--report", "1.json")
    space.problem(CASES, a_py=wrong_on(0)).run("--shard", "2/2", "--report", "2.json")
    assert space.judge("report", "1.json", "2.json").status == 2


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ({}, ("--checker", "tokens")),
        ({}, ("--time-limit", "3s")),
        ({"solutions/p/_helper.py": "changed = True"}, ()),
        ({"cases/p.yaml": CASES.replace("expected: 1}", "expected: 9}")}, ()),
    ],
)
def test_shards_that_judged_differently_do_not_merge(space, files, options):
    space.problem(CASES, a_py="import _helper\n" + SUM, _helper_py="").run(
        "--shard", "1/2", "--report", "1.json"
    )
    space.write(files).run("--shard", "2/2", "--report", "2.json", *options)
    assert "another run" in space.judge("report", "1.json", "2.json").err

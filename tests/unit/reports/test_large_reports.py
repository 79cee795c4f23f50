"""The terminal's report of many solutions, or of many problems."""

import random

import pytest
from msgspec.structs import replace
from reporting import declaring, report_of, results_of

from judge.assessment.assess import assess
from judge.model.measurement import BenchReport, Comparison, Growth, Point, Timing
from judge.model.verdict import Verdict
from judge.reports.renderers import terminal
from judge.reports.views.bench import bench_blocks, winner_of
from judge.reports.views.run import run_blocks


def lines_of(report, width, everything=False):
    return terminal.render(run_blocks(report, width, everything), width, False).splitlines()


def class_of(size, verdicts, cases=100):
    """Each solution fails in a way of its own, which makes the longest report."""
    rng = random.Random(0)
    table = {
        f"student number {n} with a rather long name": " ".join(rng.choices(verdicts, k=cases))
        for n in range(size)
    }
    return report_of([replace(result, digest=result.solution, message="word " * 60) for result in results_of(table)])  # fmt: skip


@pytest.mark.parametrize("width", [80, 160])
@pytest.mark.parametrize("verdicts", [["AC"], ["AC", "AC", "WA", "RE", "TLE"], ["CE"], ["JE"]])
def test_a_class_takes_a_line_for_each_solution_and_100_more(width, verdicts):
    lines = lines_of(class_of(300, verdicts), width)
    assert 300 < len(lines) <= 400 and max(map(len, lines)) <= width
    assert sum("/100 " in line for line in lines) == 300
    assert any(line.startswith("NEXT") for line in lines[-20:])


def test_solutions_that_fail_alike_are_shown_once_after_the_hardest_cases():
    table = {f"s{n:02}": "AC AC WA" if n < 9 else "AC RE WA" if n < 11 else "AC AC AC" for n in range(14)}  # fmt: skip
    report = report_of([replace(result, digest="same") for result in results_of(table)])
    text = "\n".join(lines_of(report, 80))
    order = ["s13 ", "s00 ", "s09 ", "11 of 14", "2 of 14", "same wrong answer on c2"]
    order += ["WA  9 solutions on c2", "RE  2 solutions on c1", "judge run p -s s00", "FAILED"]
    assert [text.index(piece) for piece in order] == sorted(map(text.index, order))
    assert text.count("WA  9 solutions") == 1
    assert "again: judge run p -s s09 -s s10 -k c1" in "\n".join(lines_of(report, 80, True))


def test_the_hardest_cases_count_declared_failures_too():
    table = {f"s{n:02}": "WA" if n < 3 else "AC" for n in range(14)}
    report = report_of(results_of(table), {"s00": declaring("WA"), "s01": declaring("WA")})
    assert "3 of 14" in "\n".join(lines_of(report, 80))


@pytest.mark.parametrize("width", [80, 160])
@pytest.mark.parametrize("failing", [0, 50, 2000])
def test_two_thousand_problems_name_each_one_that_fails(width, failing):
    one = report_of(results_of({"main": "AC"}))
    names = [f"codeforces-round-{n:04}-a" for n in range(2000)]
    problems = tuple(replace(one.run.problems[0], name=n, title="A long title " * 5) for n in names)
    results = (
        replace(one.results[0], problem=name, verdict=Verdict.WA if at < failing else Verdict.AC)
        for at, name in enumerate(names)
    )
    lines = lines_of(assess(replace(one.run, problems=problems), results), width)
    assert len(lines) <= failing + 100 and max(map(len, lines)) <= width
    assert [line[:23] for line in lines if line.endswith("  c0")] == names[:failing]
    assert failing == 2000 or any(f"{2000 - failing:,} that pass" in line for line in lines)


@pytest.mark.parametrize(
    ("points", "winner"),
    [
        ([Point(9, (90, 91, 90, 92, 90))], "at size 9, a is the fastest"),
        ([Point(9, (11, 9, 12, 10, 11))], "at size 9, no clear winner among a, b"),
        ([Point(3, (1, 1, 1, 1, 1))], "only a got as far as size 9"),
    ],
)
def test_the_winner_of_a_growth_benchmark(points, winner):
    growth = Growth("a", (Point(9, (10, 11, 10, 10, 11)),), 1), Growth("b", tuple(points), 1)
    assert winner_of(BenchReport("p", growth=growth)) == winner


def test_a_tie_says_how_large_a_difference_it_could_hide():
    timings = tuple(Timing(name, (10, 10, 10), (10, 10, 10), 1024, 0) for name in "ab")
    tie = Comparison("b", "a", 1, 1 / 1.2, 1.2, "tie")
    blocks = bench_blocks(BenchReport("p", timings=timings, comparisons=(tie,)), False)
    assert "tie, within 20.0%" in terminal.render(blocks, 100, False)

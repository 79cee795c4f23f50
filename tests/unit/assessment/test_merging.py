"""Shards, saved and merged, give what the whole run gives."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from reporting import declaring, report_of, results_of

from judge.assessment.baseline import with_baseline
from judge.assessment.saved_runs import merge
from judge.errors import JudgeError
from judge.model.problem import LimitBound, TimeLimitRules
from judge.model.summary import Shard, TimeLimitSummary
from judge.reports.renderers.json_report import read_run, run_json

VERDICTS = st.lists(
    st.sampled_from(["AC"] * 3 + ["TLE"] * 2 + ["WA", "RE"]), min_size=8, max_size=8
).map(" ".join)
TABLES = st.fixed_dictionaries({"a": VERDICTS, "b": VERDICTS})
DECLARED = st.dictionaries(st.sampled_from("ab"), st.lists(st.sampled_from(["AC", "WA", "TLE", "RE"]), min_size=1).map(lambda v: declaring(*v)))  # fmt: skip


def shards_of(results, owners, *arguments, **options):
    total = max(owners)
    return [
        report_of(
            [result for result in results if owners[int(result.case[1:])] == index],
            *arguments,
            solutions=["a", "b"],
            shard=Shard(index, total),
            **options,
        )
        for index in range(1, total + 1)
    ]


def merged(shards):
    return merge({Path(f"{number}.json"): shard for number, shard in enumerate(shards)})


def essence(report):
    verdicts = [(result.key, result.verdict) for result in report.results]
    return (
        verdicts,
        [(solution.ok, solution.unmet) for solution in report.solutions],
        report.exit_status,
    )


@given(TABLES, DECLARED, st.lists(st.integers(1, 3), min_size=8, max_size=8))
def test_any_split_merges_into_the_whole(tmp_path, table, declared, owners):
    saved = []
    for shard in shards_of(results_of(table), owners, declared):
        (tmp_path / "r.json").write_text("".join(run_json(shard)))
        saved.append(read_run(tmp_path / "r.json"))
    assert essence(merged(saved[::-1])) == essence(report_of(results_of(table), declared))


@given(TABLES, TABLES, st.lists(st.integers(1, 3), min_size=8, max_size=8))
def test_shards_get_worse_just_where_the_whole_does(before, now, owners):
    baseline, results = report_of(results_of(before)), results_of(now)
    shards = [
        with_baseline(
            shard, baseline, "old", {r.key for r in results} - {r.key for r in shard.results}
        )
        for shard in shards_of(results, owners)
    ]
    whole = with_baseline(report_of(results), baseline, "old")
    assert set(merged(shards).changes.items) == set(whole.changes.items)


@pytest.mark.parametrize(("strict", "status"), [(True, 2), (False, 0)])
def test_a_narrow_margin_is_found_by_the_merge(strict, status):
    rules = TimeLimitRules(
        True, 2, 1.5, 1, strict, (LimitBound("a", None),), (LimitBound("b", None),)
    )
    results = (
        results_of({"a": "AC AC"})
        + results_of({"b": "AC -"})
        + results_of({"b": "- TLE"}, cpu_ms=2200)
    )
    arguments = {"b": declaring("TLE")}, {"time_limit": TimeLimitSummary(rules, 2)}
    shards = shards_of(results, [1, 2], *arguments)
    whole, joined = report_of(results, *arguments), merged(shards)
    assert [shard.exit_status for shard in shards] == [0, 0]
    assert (joined.exit_status, whole.exit_status) == (status, status)
    assert joined.errors + joined.warnings == ("p: b takes 2.20s, under 1.5× the time limit",)


def test_a_missing_shard_is_an_error_and_requires_nothing():
    first, _ = shards_of(results_of({"a": "AC AC", "b": "AC WA"}), [1, 2], {"b": declaring("WA")})
    report = merged([first])
    assert report.errors == ("shard 2/2 is missing",) and not report.failing


def test_two_results_for_one_run_are_refused():
    results = results_of({"a": "AC"})
    with pytest.raises(JudgeError, match="also has a on c0"):
        merged([report_of(results), report_of([replace(results[0], message="again")])])

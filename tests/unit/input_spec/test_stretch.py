"""How far an input stretches the samples."""

import pytest

from judge.input_spec.infer.stretch import StretchGauge, risk_of
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.extension import extended
from judge.input_spec.language.notation import Passage
from judge.input_spec.language.reading import read

LIST = "n\na[n]", "0 <= n <= 99\n-99 <= a <= 9999", ["4\n30 11 70 30\n", "6\n5 9 8 40 2 9\n"]
GRAPH = (
    "n m\nm lines: u v",
    "1 <= n <= 9\n0 <= m <= 9\n1 <= u, v <= n",
    ["4 4\n1 2\n3 2\n4 3\n1 3\n", "5 3\n2 1\n2 5\n3 4\n"],
)
MAZE = (
    "h\nh lines: row",
    "1 <= h <= 9\nrow matches [.#SX]{4}",
    ["2\nS..#\n.#..\n", "3\n..##\n#.S.\n....\n"],
)
RANGES = "q\nq lines: l r", "1 <= q <= 9\n1 <= l, r <= 99", ["4\n10 40\n7 7\n30 90\n55 60\n"]
SEATS = (
    "n\nn lines: row seat",
    "1 <= n <= 9\n1 <= row <= 3\nseat matches [ABC]",
    ["6\n2 A\n1 A\n1 B\n3 C\n2 C\n3 A\n"],
)


def described(input_format, constraints):
    return parse_description(Passage(input_format), Passage(constraints))


def departures(problem, text, is_stated=False):
    description = described(*problem[:2])
    bounded = description.variables if is_stated else ()
    gauge = StretchGauge(description, [sample.encode() for sample in problem[2]], bounded)
    return gauge.departures(read(description, text.encode()))


@pytest.mark.parametrize(
    ("problem", "text", "rule"),
    [
        (LIST, "5\n9 9 2 70 3\n", None),
        (LIST, "1\n9\n", "n > 1"),
        (LIST, "0\n\n", "n > 0"),
        (LIST, "4\n9 0 9 9\n", "a > 0"),
        (LIST, "4\n9 -3 9 9\n", "a >= 2"),
        (LIST, "4\n9 5000 9 9\n", "a <= 70"),
        (GRAPH, "4 3\n1 2\n4 2\n2 3\n", None),
        (GRAPH, "4 3\n1 2\n2 2\n2 3\n", "u != v"),
        (GRAPH, "4 3\n1 2\n2 1\n3 4\n", "simple(u, v)"),
        (MAZE, "2\n.S.#\n.#..\n", None),
        (MAZE, "2\nS.S#\n.#..\n", 'sum(count(row, "S")) = 1'),
        (MAZE, "2\nS.X#\n.#..\n", 'count(row, "X") = 0'),
        (RANGES, "4\n40 10\n7 7\n30 90\n55 60\n", "l <= r"),
        (SEATS, "6\n2 A\n1 A\n1 B\n3 C\n2 C\n2 A\n", "distinct(row, seat)"),
    ],
)
def test_the_riskiest_departure_names_the_rule_that_the_samples_keep(problem, text, rule):
    assert next((found.rule for found in departures(problem, text) if found.rule), None) == rule


def test_risk_grows_with_the_distance_from_the_samples():
    texts = "4\n9 80 9 9\n", "2\n9 9\n", "1\n9\n", "4\n9 -3 9 9\n"
    risks = [risk_of(departures(LIST, text)) for text in texts]
    assert risks == sorted(set(risks)) and risks[0] < 0.15 and risks[-1] > 0.8


def test_a_sample_with_few_changes_is_the_least_risk():
    texts = LIST[2][0], "4\n30 11 9 30\n", "5\n30 11 9 30 9\n"
    risks = [risk_of(departures(LIST, text)) for text in texts]
    assert 0 == risks[0] < risks[1] < risks[2]


def test_a_value_within_the_bounds_of_the_statement_is_a_small_risk():
    assert risk_of(departures(LIST, "4\n9 -3 9 9\n", is_stated=True)) < 0.3


def test_a_new_pattern_replaces_the_old_one():
    stricter = extended(described(*MAZE[:2]), "row matches [.#]+")
    assert stricter.constraints == "1 <= h <= 9\nrow matches [.#]+\n"

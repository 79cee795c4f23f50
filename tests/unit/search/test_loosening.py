"""Which rules the search also tries without, as the samples may keep them by chance."""

import pytest

from judge.input_spec.from_statement.joining import stated_input
from judge.input_spec.infer.samples import Sample
from judge.input_spec.infer.source_hints import hints_from
from judge.search.loosening import chance_rules, loosened
from judge.statement.reader import parse_statement

ROADS = (
    "The first line contains $n$ and $m$ ($2 \\le n, m \\le 9$). Each of the next $m$ lines"
    " contains $u$ and $v$ ($1 \\le u, v \\le n$), a road between two towns.",
    "4 4\n1 2\n3 2\n4 3\n1 3\n",
)
LIST = (
    "The first line contains $n$ ($1 \\le n \\le 9$). The second line contains $n$ integers"
    " $a_i$ ($1 \\le a_i \\le n$).",
    "5\n3 1 5 2 4\n",
)
RANGES = (
    "The first line contains $n$ and $q$ ($1 \\le n, q \\le 9$). Each of the next $q$ lines"
    " contains $l$ and $r$ ($1 \\le l, r \\le n$).",
    "8 3\n1 4\n2 2\n3 8\n",
)
GRID = (
    "The first line contains $h$ and $w$ ($1 \\le h, w \\le 9$). Each of the next $h$ lines"
    " contains $w$ characters, each `.` or `#`.",
    "3 4\n..#.\n.#..\n....\n",
)


@pytest.mark.parametrize(
    ("problem", "sentence", "rule", "is_dropped"),
    [
        (ROADS, "", "simple(u, v)", True),
        (ROADS, "It is guaranteed that an answer exists.", "simple(u, v)", True),
        (ROADS, "The graph is simple.", "simple(u, v)", False),
        (ROADS, "No two tunnels look the same to a mole.", "simple(u, v)", False),
        (ROADS, "It is guaranteed that a mole can travel as it likes.", "connected(u, v)", False),
        (LIST, "It is guaranteed that an answer exists.", "permutation(a)", True),
        (LIST, "It is guaranteed that a juggler has permuted them.", "permutation(a)", False),
        (RANGES, "It is guaranteed that an answer exists.", "l <= r", True),
        (RANGES, "It is guaranteed that no mole naps before it wakes.", "l <= r", False),
        (GRID, "The wind blows from the top-left.", '[1][1] = "."', True),
        (GRID, "It is guaranteed that a path leaves the top-left.", '[1][1] = "."', False),
    ],
)
def test_a_tidy_rule_stays_only_if_the_statement_speaks_of_it(problem, sentence, rule, is_dropped):
    statement = parse_statement(f"# Moles\n\n## Input\n\n{problem[0]} {sentence}\n")
    stated = stated_input(statement, [Sample(problem[1].encode())], hints_from([]))
    assert rule in stated.description.constraints
    assert any(rule in dropped for dropped in chance_rules(stated)) == is_dropped
    assert (rule in loosened(stated).constraints) != is_dropped

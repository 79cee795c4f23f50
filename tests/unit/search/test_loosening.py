"""Which rules the search also tries without, as the samples may keep them by chance."""

import pytest

from judge.input_spec.from_statement.layout import Layout, StatedInput, StatedRule, Unread
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.search.loosening import chance_rules, loosened

FORMAT, BOUNDS = "n m\nm lines: u v\n", ("2 <= n, m <= 9", "1 <= u, v <= n")


@pytest.mark.parametrize(
    ("rule", "words", "unread", "is_dropped"),
    [
        ("simple(u, v)", "", "", True),
        ("connected(u, v)", "", "An answer always exists.", True),
        ("sorted(u)", "", "An answer always exists.", True),
        ("simple(u, v)", "The graph is simple.", "", False),
        ("simple(u, v)", "", "No two tunnels are alike.", False),
        ("connected(u, v)", "", "A mole can reach every den.", False),
        ("m <= 5", "", "", False),
        ("u <= m", "", "", False),
        ("u <= v", "", "An answer always exists.", True),
        ("u < v", "", "A tunnel starts before it ends.", False),
    ],
)
def test_a_tidy_rule_stays_only_if_the_statement_speaks_of_it(rule, words, unread, is_dropped):
    rules = (*(StatedRule(bound, bound) for bound in BOUNDS), StatedRule(rule, words))
    description = parse_description(Passage(FORMAT), Passage("\n".join(own.text for own in rules)))
    stated = StatedInput(Layout(FORMAT, "", {}), rules, (Unread(unread),), description)
    assert chance_rules(stated) == [rule] * is_dropped
    assert (rule in loosened(stated).constraints) != is_dropped


@pytest.mark.parametrize(
    ("unread", "is_dropped"), [("A square has a pond or grass.", True), ("A path exists.", False)]
)
def test_a_cell_keeps_its_letter_only_if_the_statement_may_promise_that(unread, is_dropped):
    layout, corner = "n\nn lines: row\n", 'row[1][1] = "."'
    rules = [StatedRule(text, text) for text in ("1 <= n <= 9", "row matches [.#]{n}")]
    rules.append(StatedRule(corner, ""))
    description = parse_description(Passage(layout), Passage("\n".join(own.text for own in rules)))
    stated = StatedInput(Layout(layout, "", {}), tuple(rules), (Unread(unread),), description)
    assert chance_rules(stated) == [corner] * is_dropped

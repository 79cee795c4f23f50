"""Whole statements in prose: what is read from them, and what is assumed for the rest."""

from __future__ import annotations

from random import Random

import pytest

from judge.input_spec.from_statement.joining import stated_input
from judge.input_spec.from_statement.layout import StatedInput
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.samples import Sample
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.format_tree import write
from judge.input_spec.language.notation import Passage
from judge.model.statement import Paragraph, Statement
from judge.statement.reader import parse_statement

LIST = r"The first line has $n$ ($1 \le n \le 9$). The second line has $n$ integers"
EDGES = (
    r"The first line has $n$ and $m$ ($1 \le n, m \le 9$). "
    r"Each of the next $m$ lines has $a$ and $b$ ($1 \le a, b \le n$)."
)
SWEDISH = (
    r"Den första raden innehåller ett heltal $n$ ($1 \le n \le 9$). Den andra raden innehåller"
)


def lines(text: str) -> bytes:
    return text.replace("/", "\n").encode() + b"\n"


def read(statement: Statement, sample: str) -> StatedInput:
    found = stated_input(statement, [Sample(lines(sample), None)], SourceHints())
    assert found
    return found


def stated(text: str, sample: str, is_english: bool = True, **others: str) -> StatedInput:
    """A slash separates the lines of a sample. A line of the text that starts with * is an item."""
    paragraphs = tuple(Paragraph(line.lstrip("* "), line[0] == "*") for line in text.split("\n"))
    sections = {name: (Paragraph(own),) for name, own in others.items()}
    return read(Statement(input=paragraphs, is_english=is_english, **sections), sample)


def check(found: StatedInput, valid: str, invalid: str) -> None:
    assert objection(found.description, lines(valid)) is None
    assert objection(found.description, lines(invalid))


@pytest.mark.parametrize(
    ("text", "sample", "valid", "invalid"),
    [
        (f"{LIST}. Each is in the range [1,500].", "2/3 4", "1/500", "1/501"),
        (rf"{LIST} $a_i$, where $a_i \in (0, 500)$.", "2/3 4", "1/499", "1/500"),
        (f"{LIST}. Old scales show only $[0, 7000]$.", "2/3 4", "2/0 7000", "1/7001"),
        (f"{LIST}. Prices vary between 2 and 7000, sadly.", "2/3 4", "1/7000", "1/1"),
        (f"{LIST}. Ann buys at most 7000 apples.", "2/3 4", "1/10", "1/7000"),
        (rf"{LIST}, where an integer $1 \le h_i \le 700$ denotes the height in row $i$.", "2/3 4", "1/700", "1/701"),
        (r"One line has $a$ and $b$ such that $1 \le a \le b \le 7000$.", "1 2", "9 7000", "2 1"),
        (r"One line has an integer $n$ ($8 \le n \le 20$).", "6", "6", "5"),
        (r"One line has an integer $2n$ ($2 \le 2n \le 50$) and an integer $k$ ($1 \le k \le n$).", "4 1", "50 25", "50 26"),
        (r"One line has an integer $2n$ ($2 \le 2n \le 50$). The next line has $n$ integers.", "4/1 2", "2/1", "3/1"),
        (f"{LIST} $a_i$ ($1 \\le a_i \\le 9$). Then come two lines in the same format.", "1/4/2/5 6", "1/1/3/9 9 9", "1/1/1/10"),
        (r"The first line has $n$ ($1 \le n \le 9$). The next line has $n$ words. A `jump` is a leap. A `duck` is a dodge.", "2/jump duck", "1/duck", "1/dump"),
        (r"One line has $w$ ($1 \le w \le 90$). As ever, $w$ divides evenly by $15$.", "30", "45", "46"),
        ("One line has a word, `left` or `right`, for the side.", "left", "right", "lift"),
        (r"The first line has $n$ and $k$ ($1 \le k \le n \le 9$). The next line has $n$ integers $c_i$ ($1 \le c_i \le k$). Every team has at least one player.", "3 2/1 2 1", "2 2/2 1", "2 2/1 1"),
        (f"{EDGES} The lanes are one-way. One can walk from town 1 to the rest.", "3 2/1 2/2 3", "3 2/1 3/3 2", "3 2/1 2/3 2"),
        (f"{EDGES} Each is a slide that starts at $a$.", "4 5/1 2/2 4/1 3/3 4/1 4", "2 1/2 1", "2 1/1 3"),
        (r"The first line has $n$ and $x$ ($1 \le n, x \le 9$). Each of the next $n$ lines has two integers $x$ and $y$ ($-5 \le x \le 0$, $20 \le y \le 30$).", "1 3/-1 22", "1 9/-5 30", "1 9/1 30"),
        ("One line has three integers:\n* the width $w$ ($1 \\le w \\le 5$),\n* and $h$ ($1 \\le h \\le 50$),\n* the depth $d$ ($1 \\le d \\le 500$).", "2 2 2", "5 50 500", "6 5 5"),
    ],
)  # fmt: skip
def test_inputs_keep_to_the_statement(text: str, sample: str, valid: str, invalid: str) -> None:
    check(stated(text, sample), valid, invalid)


def test_a_range_that_is_only_assumed_stays_unread() -> None:
    sentence = "Prices vary between 2 and 7000, sadly."
    found = stated(f"{LIST}. {sentence}", "2/3 4")
    assert "value <= 7000" in [rule.text for rule in found.assumed]
    assert sentence in [unread.words for unread in found.unread]


@pytest.mark.parametrize(
    ("text", "sample", "valid", "invalid"),
    [
        (f"{SWEDISH} $n$ olika heltal mellan $1$ och $700$.", "2/3 4", "2/700 1", "2/5 5"),
        (f"{SWEDISH} en sträng av längd $n$ som består av små bokstäver.", "2/aa", "3/xyz", "3/xy"),
        (f"{SWEDISH} ett heltal $k$. Talet $k$ är inte alltid udda.", "2/3", "2/4", "10/3"),
        ("Une ligne contient un mot $s$ composé de lettres majuscules.", "AA", "XYZ", "xyz"),
    ],
)
def test_swedish_and_french_are_read(text: str, sample: str, valid: str, invalid: str) -> None:
    found = stated(text, sample, is_english=False)
    check(found, valid, invalid)
    assert any(unread.words for unread in found.unread)
    assert all(unread.words in text for unread in found.unread)


def test_a_promise_in_the_output_section_counts_in_any_language() -> None:
    promise = "Es ist garantiert, dass ein Weg existiert."
    found = stated(
        r"Zeile eins hat $h$ und $w$ ($2 \le h, w \le 9$). Es folgen $h$ Zeilen.",
        "2 4/1101/0111",
        is_english=False,
        story="Man geht von (1, 1) nach $(h, w)$.",
        output=promise,
    )
    assert promise in [unread.words for unread in found.unread]
    check(found, "2 2/10/11", "2 2/01/11")
    check(found, "2 2/11/01", "2 2/11/10")


def test_a_list_of_bosses_is_a_tree() -> None:
    text = r"The first line has $n$ ($1 \le n \le 99$). The next line has $n-1$ integers."
    found = stated(text, "4/1 1 2", story="Each worker but the first has a boss.")
    check(found, "13/" + " ".join(map(str, range(1, 13))), "3/3 2")


def test_a_missing_bound_is_that_of_the_widest_subtask() -> None:
    statement = parse_statement(
        "# Sums\n\n## Input\n\nThe only line has an integer $n$.\n\n## Output\n\nPrint the sum.\n\n"
        "## Scoring\n\n- Group 1: $n \\le 10^6$\n- Group 2: $n \\le 500$\n"
    )
    check(read(statement, "3"), "1000000", "1000001")


@pytest.mark.parametrize(
    ("text", "sample", "input_format"),
    [
        ("The first line has a word of length $n$, and the second line has a pattern of length $m$.", "abc/a", "word\npattern\n"),
        (r"The first line has $n$. The next line has $n$ heights.", "2/4 5", "n\nheight[n]\n"),
        (r"The first line has $n$. The next line has a string of length $n$. Its $i^\textrm{th}$ letter is a colour.", "2/ab", "n\nstring\n"),
    ],
)  # fmt: skip
def test_a_value_is_named_by_its_noun(text: str, sample: str, input_format: str) -> None:
    found = stated(text, sample)
    assert found.layout.input_format == input_format
    assert not any("breaks" in unread.cause for unread in found.unread)


def test_the_ends_of_an_edge_are_no_range() -> None:
    text = (
        r"The first line has $n$ and $m$ ($1 \le n, m \le 9$), the isles and the open tunnels. "
        r"Then $m$ lines follow. Each has $a$ and $b$ ($1 \le a, b \le n$). "
        r"There is a tunnel between $a$ and $b$."
    )
    check(stated(text, "3 2/1 3/2 3"), "5 1/4 5", "5 1/4 6")


def test_a_map_has_only_the_letters_of_its_sample() -> None:
    text = r"The first line has $h$ ($1 \le h \le 9$). Each of the next $h$ lines is a row."
    check(stated(text, "2/k.#t/tg.."), "2/t.kg/#...", "2/z.kg/#...")


@pytest.mark.parametrize("more", ["", "acyclic(u, v)", "u < v", "distinct(u, v)"])
def test_every_vertex_is_reachable_from_the_first(more: str) -> None:
    rules = Passage(f"2 <= n <= 30\n1 <= m <= 60\n0 <= u, v < n\nreachable(u, v)\n{more}\n")
    description = parse_description(Passage("n m\nm lines: u v"), rules)
    assert "from 0 to 1" in str(objection(description, b"3 2\n0 2\n1 2\n"))
    for seed in range(10):
        values = InputGenerator(description).random(Random(seed), 30)
        assert values
        n, _, *ends = map(int, write(description.format_tree, values).split())
        reached = {0}
        for _ in range(n):
            reached |= {v for u, v in zip(ends[::2], ends[1::2], strict=True) if u in reached}
        assert len(reached) == n


def test_a_sample_that_counts_from_one_does_not_make_amounts_a_permutation():
    text = LIST + r" $a_i$ ($1 \le a_i \le 10^9$). They look pleasing."
    assert "permutation" not in stated(text, "5/2 5 1 4 3").description.constraints


def test_one_test_is_allowed_where_no_bound_is_given():
    text = r"The first line has $t$, the number of test cases. Each test case is a line with $x$"
    assert "1 <= t\n" in stated(text + r" ($1 \le x \le 9$).", "2/4/7").description.constraints


def test_a_format_block_that_no_sample_confirms_is_doubted():
    statement = parse_statement("## Input\n```\nN M\n```\n## Constraints\n$1 \\le N, M \\le 9$\n")
    assert not read(statement, "1 2").unread
    found = stated_input(statement, [], SourceHints())
    assert found and found.unread


@pytest.mark.parametrize("row", ["a string of", "a string $s$ of", "exactly"])
def test_with_no_sample_a_string_keeps_its_length(row):
    text = (
        r"The first line has $h$ and $w$ ($1 \le h, w \le 9$). Each of the next $h$ lines has"
        f' {row} $w$ characters: each character is either "x" or "o".'
    )
    found = stated_input(Statement(input=(Paragraph(text),)), [], SourceHints())
    assert found
    assert objection(found.description, lines("1 2/xo")) is None
    assert objection(found.description, lines("1 2/x")) is not None

"""What is marked in a difference: only what its checker rejects."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from judge.content import Bytes
from judge.judging.checkers.marks import marks_of
from judge.judging.checkers.registry import compare, parse_checker
from judge.model.result import Basis
from judge.reports.blocks import text_of
from judge.reports.views.diff import diff_lines


def difference_of(checker, expected, output):
    found = compare(parse_checker(checker, None), Bytes(expected.encode()), Bytes(output.encode()))
    return found and found.difference


def marked(checker, expected, output):
    marks = marks_of(difference_of(checker, expected, output))
    return tuple("|".join(piece.text for piece in side) for side in marks)


def numbers(values, gap=" "):
    return gap.join(map(str, values)) + "\n"


@pytest.mark.parametrize(
    ("checker", "expected", "output", "marks"),
    [
        ("lines", "1234\n", "1294\n", ("1234", "1294")),
        ("lines", "YES\n", "YEP\n", ("YES", "YEP")),
        ("lines", "0010010\n", "0011010\n", ("0", "1")),
        ("lines", "123\n456\n", "123\n496\n", ("5", "9")),
        ("lines", "..#..\n", "..#...\n", ("", ".")),
        ("lines", "a \r\nb\n", "a\nc  \n\n\n", ("b", "c")),
        ("lines", "1\n2\n3\n", "debug\n1\n2\n3\n", ("", "debug")),
        ("lines", "1 2 3 4\n", "1 3 4\n", (" |2", "")),
        ("lines", "97\n", "Max: 97\n", ("", "Max:| ")),
        ("lines", numbers(range(200)), numbers(range(1, 200)), ("0", "1")),
        ("lines", numbers(range(200), "\n"), numbers(range(1, 200), "\n"), ("0", "1")),
        ("lines", "." * 900, "." * 700 + "#" + "." * 199, (".", "#")),
        ("lines", numbers(range(200)), " " + numbers(range(200)), ("", " ")),
        ("lines", "1\n" * 50, "1\n" * 100, ("", "1")),
        ("tokens", "1\n" * 51, "1\n" * 50, ("1", "")),
        ("icpc-default space_change_sensitive", "a b\n", "a  b\n", ("", " ")),
        ("exact", "a\nb\n", "a \nb\n", ("", " ")),
        ("tokens", "a b c\n", "a\nb\nc\nd\n", ("", "d")),
        ("tokens", numbers(range(500)), numbers([*range(300), 7, *range(301, 500)], "\n"), ("300", "7")),
        ("float 0.01", "1.0 2.0 3.0\n", "1.001 2.5 3.001\n", ("2.0", "2.5")),
        ("float 0.01", "1.0 2.0 3.0\n", "9 1.001 2.001 3.001\n", ("", "9")),
        ("icpc-default", "yes no yes\n", "YES yes Yes\n", ("no", "yes")),
        ("unordered", "a\nb\nc\n", "c\nx\na\n", ("b", "x")),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)  # fmt: skip
def test_what_is_marked(checker, expected, output, marks):
    assert marked(checker, expected, output) == marks


def test_nothing_is_marked_for_a_checker_program():
    difference = replace(difference_of("lines", "..\n.#\n", "..\n#.\n"), checker=())
    assert marks_of(difference) == ([], [])
    assert "off" not in "".join(map(text_of, diff_lines(difference, Basis.EXPECTED, 80)))


def test_the_terminal_counts_the_cells_of_a_grid_with_a_blank_line_after_it():
    lines = diff_lines(difference_of("lines", "...\n.#.\n", "#..\n...\n\n"), Basis.EXPECTED, 80)
    assert text_of(lines[0]).endswith("2 cells off")


TEXTS = st.lists(st.sampled_from(["1", "1.0", "2", "é", "#" * 130, " ", "\n", "\n" * 25, "\r\n"]))


@given(st.sampled_from(["lines", "exact", "tokens", "float", "unordered"]), TEXTS, TEXTS, TEXTS)
def test_no_line_before_the_first_difference_is_marked(checker, start, expected, output):
    if difference := difference_of(checker, "".join(start + expected), "".join(start + output)):
        texts = difference.expected, difference.actual
        for text, marks in zip(texts, marks_of(difference), strict=True):
            for line, start, piece in marks:
                assert text.lines[line - text.first_line].startswith(piece, start)
                assert line >= text.line or checker == "unordered"
        assert all(len(text_of(line)) <= 40 for line in diff_lines(difference, Basis.EXPECTED, 40))

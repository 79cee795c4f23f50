import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.content import Bytes, Content
from judge.judging.checkers.registry import compare, parse_checker


class Chopped(Content):
    """Small chunks, so that every boundary case comes up."""

    def __init__(self, data, size):
        self.data, self.size = data, size

    def chunks(self):
        return (self.data[at : at + self.size] for at in range(0, len(self.data), self.size))


def check(checker, expected, output):
    return compare(parse_checker(checker, None), Bytes(expected), Bytes(output))


@pytest.mark.parametrize(
    ("checker", "expected", "output"),
    [
        *[("lines", b"5\n", out) for out in (b"5\r\n", b"5 \n", b"5", b"5\n \n\n", b"5 \r\n\r\n")],
        ("lines", b"", b"\n"),
        ("tokens", b"1 2", b"\n1\t\n2 "),
        ("float", b"0.5", b"0.5000009"),
        ("float", b"1e999", b"1e999 "),
        ("float", b"1e999", b"1.0000001e999"),
        ("float", b"2000000.5", b"2000001"),
        ("float 0.1", b"0.3 ok", b"0.4 ok"),
        ("float", b"5", b"5.000"),
        ("float 1e-6", b"1", b"0.999999999"),
        ("unordered", b"a\nb\na\n", b"b \r\na\na"),
    ],
)
def test_accepted(checker, expected, output):
    assert check(checker, expected, output) is None


@pytest.mark.parametrize(
    ("checker", "expected", "output", "phrase"),
    [
        ("lines", b"1 2", b"1\n2", "only whitespace differs, and the checker `tokens`"),
        ("lines", b"1 2", b"\n1 2", "only whitespace differs"),
        ("lines", b"5", b"5\t", "only whitespace differs"),
        ("lines", b"5", b"", "printed nothing"),
        ("lines", b"5", b"7", "expected 5, got 7 (off by +2)"),
        ("lines", b"yes", b"YES", "expected 'yes', got 'YES'"),
        ("lines", b"5", b"\xff", r"got '\xff'"),
        ("lines", b"a\nb\n", b"a\n", "ends after line 1 of 2"),
        ("lines", b"a\n", b"a\nb\n", "goes on"),
        ("lines", "x\nééé a".encode(), "x\nééè a".encode(), "line 2, column 3"),
        ("exact", b"5\n", b"5", "`lines` would accept"),
        ("tokens", b"1 2 3", b"1 2", "ends before token 3"),
        ("tokens", b"12", b"1 2", "token 1"),
        *[
            ("float", b"0.5", out, "token 1")
            for out in (b"nan", b"inf", b"0.6", b"0x1p-1", b"0.5_0")
        ],
        ("float", b"1e999", b"2e999", "token 1"),
        ("float", b"1e999", b"5", "token 1"),
        ("float", b"1000000001", b"1000000000", "off by -1"),
        ("float", b"9007199254740993", b"9007199254740992", "token 1"),
        ("float", b"1", b"0.9999", "token 1"),
        (
            "lines",
            b"YES\nNO",
            b"Yes\nno",
            "only the letter case differs, and the checker `icpc-default`",
        ),
        ("tokens", b"YES", b"Yes", "only the letter case differs"),
        ("float 1e-3", b"YES 1.5", b"Yes 1.5001", "`icpc-default float_tolerance 1e-3` would"),
        ("lines", b"CMZ", b'"CMZ"', "only the quotes differ"),
        ("unordered", b"a\nb\n", b"a\na\nb\n", "too many times"),
        ("unordered", b"a\na\nb\n", b"b\na\n", "'a' is missing"),
    ],
)
def test_rejected(checker, expected, output, phrase):
    assert phrase in check(checker, expected, output).message


def test_a_wrong_word_gets_no_hint_about_letter_case():
    assert check("lines", b"YES NO", b"yes yes").message == "first difference at line 1, column 1"


def tidy(data):
    return re.sub(rb" *(\n|\Z)", b"\n", data.replace(b"\r\n", b"\n")).rstrip(b"\n")


MODELS = {
    "exact": lambda data: data,
    "lines": tidy,
    "tokens": bytes.split,
    "unordered": lambda data: sorted(tidy(data).split(b"\n")),
}
PIECES = st.sampled_from([b"a", b"b", b" ", b"\n", b"\r\n", b"\r", b"\t", b"\xc3\xa9"])


@pytest.mark.parametrize("kind", MODELS)
@given(st.lists(PIECES, max_size=9), st.data())
def test_streaming_agrees_with_the_plain_definition(kind, pieces, data):
    expected = b"".join(pieces)
    pieces.insert(data.draw(st.integers(0, len(pieces))), data.draw(PIECES))
    output = b"".join(pieces)
    texts = [Chopped(text, data.draw(st.integers(1, 4))) for text in (expected, output)]
    mismatch = compare(parse_checker(kind, None), *texts)
    assert (mismatch is None) == (MODELS[kind](expected) == MODELS[kind](output))
    assert mismatch == check(kind, expected, output)


@pytest.mark.parametrize("kind", ["lines", "tokens"])
def test_one_wrong_token_in_a_long_line_gets_a_small_window(kind):
    actual = check(
        kind, b"1 " * 500_000, b"1 " * 400_000 + b"2 " + b"1 " * 99_999
    ).difference.actual
    (line,) = actual.lines
    assert (actual.line, actual.column) == (1, 800_001)
    assert len(line) < 300 and line[actual.column - actual.first_column] == "2"


@pytest.mark.parametrize(
    ("expected", "output", "line"),
    [
        (b"\n  a b\t\r\n\n c\n\n", b"a b\n \nc", None),
        (b"", b" \n", None),
        (b"a b\n", b"\n a  b\n", 2),
        (b"a\n\nb\n", b"a\nb\n", 2),
        (b"a\nb\n", b"a\n", 2),
        (b"a\n", b"a\nb\n", 2),
    ],
)
def test_trimmed_ignores_only_the_ends_of_lines_and_of_the_text(expected, output, line):
    mismatch = compare(parse_checker("trimmed", None), Bytes(expected), Bytes(output))
    assert (mismatch and mismatch.difference.actual.line) == line

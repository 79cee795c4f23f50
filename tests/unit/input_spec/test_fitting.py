"""Fitting a format to samples, and putting back lost superscripts."""

import pytest

from judge.input_spec.from_statement.fitting import words_of
from judge.input_spec.from_statement.superscripts import looks_flattened, restored


def test_each_variable_gets_its_words() -> None:
    samples = [b"2\n007 x\n1 a\n2 0.5 -\n", b"1\n\xc3\xa9\n1 b\n"]
    assert words_of("n\na[n]\nn lines: 1 s | 2 p q", samples) == {
        "n": ["2", "1"],
        "a": ["007", "x", "\u00e9"],
        "s": ["a", "b"],
        "p": ["0.5"],
        "q": ["-"],
    }


def test_a_list_may_be_in_a_count() -> None:
    assert words_of("k[2]\na[sum(k)]", [b"1 1\nx y\n"]) == {"k": ["1", "1"], "a": ["x", "y"]}


@pytest.mark.parametrize(
    ("input_format", "sample"),
    [("n\na[n]", b"2\n1\n"), ("n\na[n]", b"x\n1\n"), ("n m", b"1\n"), ("a[n]", b"1\n")],
)
def test_a_misfit_has_no_words(input_format: str, sample: bytes) -> None:
    assert words_of(input_format, [sample]) is None


@pytest.mark.parametrize(
    ("copied", "meant", "certain"),
    [
        ("n \u2264 2\u22c5105", "n \u2264 2\u22c510^5", True),
        ("3 \u00d7 1012", "3 \u00d7 10^{12}", True),
        ("10\u22126", "10^{-6}", True),
        ("109+7", "10^9+7", False),
        ("\u22121018<x<1018", "\u221210^{18}<x<10^{18}", False),
        ("231\u22121", "2^{31}\u22121", False),
        ("0<x<260", "0<x<2^{60}", False),
        ("10100000", "10^{100000}", False),
    ],
)
def test_lost_superscripts(copied: str, meant: str, certain: bool) -> None:
    assert restored(copied) == meant
    assert restored(copied, is_flattened=False) == (meant if certain else copied)


@pytest.mark.parametrize(
    "plain",
    ["100", "101", "1000", "1024", "200000", "250", "256", "2\u00d7100", "1,105,000", "0.105"],
)
def test_plain_numbers_stay(plain: str) -> None:
    assert restored(plain) == plain


def test_text_with_one_superscript_has_lost_none() -> None:
    assert looks_flattened("n \u2264 105")
    assert not looks_flattened("n <= 105")
    assert not looks_flattened("n \u2264 105, a \u2264 10^9")

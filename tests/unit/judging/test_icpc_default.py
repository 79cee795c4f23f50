"""The default output validator of ICPC packages."""

import pytest

from judge.content import Bytes
from judge.judging.checkers.registry import compare, parse_checker


@pytest.mark.parametrize(
    ("flags", "expected", "output", "accepted"),
    [
        ("", "Yes é", " yES\vé\n", True),
        ("", "é", "É", False),
        ("", "1.0", "1.00", False),
        ("case_sensitive", "Yes", "yes", False),
        ("space_change_sensitive", "a b\n", "A b\n", True),
        ("space_change_sensitive", "a b\n", "a b", False),
        ("float_absolute_tolerance 0.5", "1", "1.5", True),
        ("float_absolute_tolerance 0.1", "100", "101", False),
        ("float_relative_tolerance 0.5", "4", "2", True),
        ("float_relative_tolerance 0.5", "2", "4", False),
        ("float_tolerance 1", "inf", "INF", True),
        *[("float_tolerance 1", "16", word, False) for word in ("0x10", "1_6", "nan", "16e")],
    ],
)
def test_the_default_validator(flags, expected, output, accepted):
    mismatch = compare(
        parse_checker(f"icpc-default {flags}", None),
        Bytes(expected.encode()),
        Bytes(output.encode()),
    )
    assert (mismatch is None) is accepted

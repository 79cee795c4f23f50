"""Which outputs are wrong for sure, where several are right."""

import pytest

from judge.content import Bytes
from judge.judging.checkers.several_answers import is_surely_wrong


@pytest.mark.parametrize(
    ("expected", "output", "is_wrong"),
    [
        ("1 2", "2 1", False),
        ("1 2", " \n", True),
        ("YES\n1 2", "NO", True),
        ("No", "yes 3", True),
        ("YES\n1 2", "Yes\n2 1", False),
        ("YES\nNO", "NO\nYES", False),
        ("ab", "no", False),
        ("1", "-1", False),
        ("IMPOSSIBLE", "4 2", True),
        ("4 2", "impossible", True),
    ],
)
def test_only_a_plain_contradiction_is_sure(expected, output, is_wrong):
    assert is_surely_wrong(Bytes(expected.encode()), Bytes(output.encode())) is is_wrong

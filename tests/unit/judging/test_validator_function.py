"""Validators that are one Python function."""

import pytest

from judge.judging.validator_function import is_function

FUNCTION = "def validate(input):\n    return input.strip().isdigit()\n"
GUARD = "import sys\nif __name__ == '__main__':\n    "


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (FUNCTION, True),
        ("\ufeff" + FUNCTION.replace("\n", "\r\n"), True),
        ("import numpy\n" + FUNCTION, True),
        ("validate = lambda text: text == '1'", True),
        (FUNCTION + "assert validate('1')", True),
        (FUNCTION + GUARD + "print(validate(sys.stdin.read()))", True),
        (FUNCTION + GUARD + "sys.exit(not validate(sys.stdin.read()))", False),
        ("def validate(line):\n    assert line\nvalidate(input())", False),
        ("from tools import *\ndef validate(most):\n    read_int(most)\nvalidate(9)", False),
        ("assert int(input()) > 0", False),
        ("def validate(", False),
    ],
)
def test_a_function_is_told_from_a_script(source, expected):
    assert is_function(source.encode()) == expected

import pytest

from judge.judging.explain.answers import near_miss


@pytest.mark.parametrize(
    ("expected", "output", "words"),
    [
        ("YES\nNO", "Yes\nNo", "letter case"),
        ("1 2\n3 4\n5 6", "5 6\n3 4\n1 2", "right lines, but in reverse order"),
        ("1 2 3", "2 1 3", "right values, but in another order"),
        ("0.333333333", "0.333333", "Print more digits"),
        ("1234567", "1.23457e+06", "floating-point number"),
        ("10000000000", "1410065408", "modulo 2^32"),
        ("3000000000", "-1294967296", "modulo 2^32"),
        (str(2**64 + 5), "5", "modulo 2^64"),
        ("10000000000", "2147483647", "largest 32-bit integer"),
        (str(-(10**20)), str(-(2**63)), "smallest 64-bit integer"),
        ("5", "1000000012", "modulo 10^9+7. The last"),
        ("998244352", "-1", "modulo 998244353. It is negative"),
        ("123456789123456789", "123456789123456784", "lost precision"),
        ("1 4 9", "0 3 8", "too small by 1"),
        ("5\n6", "n=2\n5\nhere\n6", "2 extra lines. Line 1 is 'n=2'"),
        ("5", "Enter n: 5", "also prints 'Enter n:'"),
        ("1 2", "1\n2", "line breaks"),
    ],
)
def test_a_near_miss_is_named(expected, output, words):
    assert words in near_miss(expected, output).text


@pytest.mark.parametrize(
    ("expected", "output"),
    [
        ("5", "6"),
        ("1000", "1001"),
        ("YES", "NO"),
        ("0.5", "0.7"),
        ("1 2", "1 2 3"),
        ("1\n2", "1"),
        ("1", ""),
        ("1e999", "2e999"),
    ],
)
def test_other_wrong_answers_get_no_name(expected, output):
    assert near_miss(expected, output) is None


def test_a_near_miss_states_no_cause_that_cannot_be_known():
    only_the_fact = "The answer is right modulo 2^32."
    assert near_miss("4294967301", "5", may_overflow=False).text == only_the_fact
    assert near_miss("5", "4294967301").text == only_the_fact
    assert near_miss("NO", "YES\nNO\nYES").text.endswith("2 extra lines. Line 1 is 'YES'.")

"""No pattern that reads a program's output may take the square of a word's length."""

import pytest

# A bound against a hang. The whole run takes well under a second of CPU time.
BOUNDED = ["sh", "-c", 'ulimit -t 10; exec "$@"', "sh"]


@pytest.mark.parametrize("piece", ["a", "a.", "1,", "a/"])
def test_a_crash_that_quotes_a_very_long_word_is_reported_and_explained(space, piece):
    cases = "cases:\n" + "".join(f"  - {{input: {n}, expected: 1}}\n" for n in range(4))
    source = f"print({{}}[{piece!r} * 30000 + input()])"
    outcome = space.problem(cases, a_py=source).judge("run", "--explain", prefix=BOUNDED)
    assert outcome.status == 1 and "(4 RE" in outcome.out and "KeyError" in outcome.last_line

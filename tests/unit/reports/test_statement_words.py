"""How a statement's words are shown."""

import pytest

from judge.reports.statement_words import readable


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (r"$2 \le n \leq 2 \cdot 10^{5}$", "2 ≤ n ≤ 2 · 10^5"),
        (r"$a_{i+1} \not= \mathrm{top}$", "a_{i+1} ≠ top"),
        (r"It costs \$5, and $\gcd(a, b) = 1$.", r"It costs $5, and \gcd(a, b) = 1."),
    ],
)
def test_common_tex_becomes_signs(words, shown):
    assert readable(words) == shown

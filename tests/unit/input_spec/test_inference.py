"""Guessing a description from samples, sources and validators."""

import pytest

from judge.input_spec.infer.checktestdata import translated
from judge.input_spec.infer.guess import Widening
from judge.input_spec.infer.probing import Prober
from judge.input_spec.infer.samples import Sample, guesses
from judge.input_spec.infer.source_hints import hints_from


def guess(*samples, source=""):
    texts = [Sample(sample.replace("|", "\n").encode() + b"\n") for sample in samples]
    return next(guesses(texts, hints_from([source])))


@pytest.mark.parametrize(
    ("samples", "input_format"),
    [
        (["4|7 -1 2 9"], "n|a[n]"),
        (["3 100|7 1 2|9 8 7"], "n m|a[n]|b[n]"),
        (["4|1 2|2 3|2 4"], "n|n-1 lines: u v"),
        (["4 2|1 2 70|3 4 15", "2 1|1 2 9"], "n m|m lines: u v w"),
        (["2 5|1 2 3 4 5|6 7 8 9 9"], "n m|n lines: a[m]"),
        (["3|2|5 6|1|7|3|1 2 9"], "t|t tests:|  n|  a[n]"),
        (["3|7 8 9|2|5 5|0"], 'n tests until "0":|  m|  a[m]'),
        (["5 4|9 8 7 6 5|add 3 70|get 2|get 1|add 1 40"], 'n m|a[n]|m lines: "add" x y | "get" z'),
        (["3|01|1111|0011"], "t|t tests: s"),
        (["3|4|2025|4|2026|8|20252026"], "t|t tests:|  x|  y"),
        (["3|2 2|1 2 3 4|1 3|7 8 9|2 1|5 6"], "t|t tests:|  n m|  a[n*m]"),
        (
            ["3|3 1|3 2 1|1 2 3|1 3|1 1|1|2|1 1|3 2|6 7 5|9 6 8|1 2|2 3"],
            "t|t tests:|  n m|  a[n]|  b[n]|  m lines: u v",
        ),
        (
            ["1|.135|1247|3468|5789", "5|..1.|1111|..1.|..1.", "1|....|12.1|.2..|.2.."],
            "x|4 lines: s",
        ),
        (["2|.135|1247|3468|5789"], "x|4 lines: s"),
        (["4|7|3 8|8 1 0|2 7 4 4"], "n|n lines: a[i]"),
        (["3|7 5 1|3 8|8", "2|4 4|9"], "n|n lines: a[n-i+1]"),
        (["4|7 5 1|3 8|8"], "n|n-1 lines: a[n-i]"),
        (["2||3 2|1 2|2 3||4 3|1 2|1 3|3 4"], 't|t tests:|  ""|  n m|  m lines: u v'),
        (["2|3 2|1 2|2 3||4 3|1 2|1 3|3 4"], 't|t tests:|  n m|  m lines: u v|  ""'),
        (["1 5|2 9|4 4", "3 8|10 20|6 7"], "3 lines: u v"),
        (["2|#.|.#", "3|...|.#.|##."], "n|n lines: s"),
        (
            ["3|2|old mill|flour|salt|3|corner shop|salt|brown sugar|tea|1|kiosk|tea"],
            "t|t tests:|  n|  s|  n lines: p",
        ),
        (
            ["7 3|0 1|0 2|1 3|3 2|0 1|1 2", "2 1|0 1|4 2|0 3|1 2"],
            "n m|m lines: u v|k q|q lines: w z",
        ),
        (["6 4|1 5 70|0 2 6|1 1 9|0 3 4"], "n m|m lines: 0 x y | 1 z w"),
        (["3|5 70000 12", "1|998244352"], "n|a[n]"),
        (["4|how do you do", "1|hello"], "n|s[n]"),
        (["2|1 2 3 4|5 6 7 8", "0|9|9"], "n|a[2^n]|b[2^n]"),
        (["size 3|4 5 9", "size 1|7"], '"size" n|a[n]'),
        (["2|pea soup|tea with milk"], "t|t tests: s"),
    ],
)
def test_the_layout_is_found(samples, input_format):
    assert guess(*samples).input_format.replace("\n", "|") == input_format + "|"


def test_a_source_names_the_values_and_says_which_is_the_count():
    source = "int main() { cin >> towns >> roads; for (int i = 0; i < roads; i++) cin >> a >> b; }"
    assert "roads lines:" in guess("3 3|1 2|2 3|3 1", source=source).input_format


@pytest.mark.parametrize(
    ("samples", "rules"),
    [
        (["6|1 2|2 3|2 4|5 4|6 1"], ["1 <= u, v <= n", "tree(u, v)"]),
        (["5|3 1 2 5 4"], ["permutation(a)"]),
        (["7|1 3 3 8 20 21 90"], ["sorted(a)"]),
        (["2 3|.#.|##.", "1 2|.."], ["s matches [#.]{m}"]),
        (["1 5|2 9|4 6"], ["x <= y", "z <= w", "e <= f"]),
        (["2 3|.#S|G..", "2 2|S.|.G"], ['sum(count(s, "S")) = 1', 'sum(count(s, "G")) = 1']),
        (["4|0 5 2 7|5 0 1 3|2 1 0 9|7 3 9 0", "3|0 4 4|4 0 8|4 8 0"], ["symmetric(a)"]),
        (["8|1 1 2 1 4 3 6", "4|1 2 2"], ["a <= i"]),
        (["5 1009", "70 998244353", "4 101"], ["prime(y)"]),
        (["2 3|2 1|.##|..#", "3 2|1 2|#.|##|.."], ["1 <= x <= n", "1 <= y <= m"]),
        (["4 50|1 3|5 9|12 20|21 30", "3 40|2 4|7 8|10 11"], ["v[i] < u[i+1]"]),
        (["abc|bca", "hello|world"], ["len(t) = len(s)"]),
        (["2|abcd", "3|ababcc"], ["s matches [a-z]{2*x}"]),
    ],
)
def test_even_a_bold_guess_keeps_what_is_seldom_chance(samples, rules):
    assert set(rules) <= set(guess(*samples).widened(Widening.LARGE).constraints().split("\n"))


def test_two_ends_that_always_differ_stay_apart():
    assert "y != z" in guess("9 1 4", "7 5 2").widened(Widening.LONGER).constraints()


def test_probabilities_stay_below_one():
    assert "0 <= a <= 1\n" in guess("3|0.25 0.5 0.9").widened(Widening.LARGE).constraints()
    assert "10^9" in guess("3|0.25 0.5 1.9").widened(Widening.LARGE).constraints()


def test_digits_are_a_word_if_a_number_gives_their_length():
    assert "y matches [0256]{x}" in guess("3|4|2025|4|2026|8|20252026").constraints()


def test_round_numbers_beside_others_are_no_word():
    assert (
        "matches"
        not in guess("3 2|7 400|10 450|8 120|5|6", "3 1|9 400|1 700|20 150|4").constraints()
    )


def test_a_list_that_counts_up_is_not_taken_for_parents():
    counting = guess("3|1 2 3", "3|1 1 2", "4|1 2 1 3", "5|1 2 3 4 1")
    assert "<= i" not in counting.widened(Widening.LARGE).constraints()


def test_only_a_cautious_guess_keeps_what_may_be_chance():
    found = guess("3|70 20 50")
    assert found.constraints() == "n = 3\n20 <= a <= 70\ndistinct(a)\n"
    assert found.widened(Widening.ROUNDER).constraints() == "1 <= n <= 40\n1 <= a <= 100\n"


def test_a_validator_corrects_the_bounds_and_the_rules():
    def accepts(text):
        (n, k), a = (list(map(int, line.split())) for line in text.decode().split("\n")[:2])
        return 2 <= n == len(a) <= 5000 and 0 <= k <= n and -47 <= min(a) <= max(a) <= 10**9

    sample = "4 2|10 20 35 70"
    prober = Prober(guess(sample), [sample.replace("|", "\n").encode()], accepts, [])
    prober.learn()
    prober.learn_sizes()
    lines = set(prober.guess.constraints().split("\n"))
    assert {"2 <= n <= 5000", "-47 <= a <= 10^9", "n >= m"} <= lines
    assert not lines & {"sorted(a)", "distinct(a)"}


def test_a_validator_keeps_the_bounds_of_a_graph_that_need_not_be_connected():
    def accepts(text):
        (n, m), *edges = (list(map(int, line.split())) for line in text.decode().splitlines())
        return (
            2 <= n <= 50
            and m == len(edges) <= 99
            and all(0 <= end < n for edge in edges for end in edge)
        )

    samples = ["5 4|0 1|0 3|1 2|2 4", "3 3|0 1|0 2|1 2"]
    prober = Prober(
        guess(*samples), [sample.replace("|", "\n").encode() for sample in samples], accepts, []
    )
    prober.learn()
    assert prober.guess.constraints() == "2 <= n <= 50\n0 <= m <= 99\n0 <= u, v < n\n"


def test_a_validator_keeps_vertices_counting_from_one():
    def accepts(text):
        (n, m), *edges = (list(map(int, line.split())) for line in text.decode().splitlines())
        return n <= 50 and m == len(edges) and all(1 <= u <= n and 1 <= v <= n for u, v in edges)

    samples = ["5 4|1 2|1 4|2 3|3 5", "3 3|1 2|1 3|2 3"]
    texts = [sample.replace("|", "\n").encode() for sample in samples]
    prober = Prober(guess(*samples), texts, accepts, [])
    prober.learn()
    assert "1 <= u, v <= n" in prober.guess.constraints()


def test_a_checktestdata_file_is_translated():
    source = b"""INT(1, 10^5, n) SPACE INT(0, n, m) NEWLINE  # A comment.
        REP(n, SPACE) INT(-5, 5) END NEWLINE
        REPI(i, m) INT(1, n, x[i]) SPACE FLOATP(0, 1, 2, 2) SPACE REP(n) REGEX("[.#]") END NEWLINE END
        IF(m > 0) ASSERT(UNIQUE(x)) END
        EOF"""
    found = translated(source, [b"2 1\n0 0\n2 0.50 .#\n"])
    assert found.input_format == "n m\nx[n]\nm lines:\n  x2 x3 s\n"
    assert found.constraints.split("\n") == [
        *("1 <= n <= 10^5", "0 <= m <= n", "-5 <= x <= 5", "1 <= x2 <= n", "0 <= x3 <= 1"),
        *("x3 has 2 decimals", "s matches [.#]{n}", "distinct(x2)", ""),
    ]
    assert translated(b"INT(1, 2, k) IF(k == 1) SPACE INT(1, 9) END NEWLINE", [b"2\n"]) is None


@pytest.mark.parametrize("name", ["gcd", "tests", "lines", "i"])
def test_a_translated_name_is_no_word_of_a_description(name):
    found = translated(f"INT(1, 9, {name}) NEWLINE EOF".encode(), [b"2\n"])
    assert found.input_format == f"{name}2\n"

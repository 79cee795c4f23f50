"""Reading and making inputs by a description ends soon, whatever the description says."""

from random import Random

import pytest
from test_descriptions import described

from judge import user_patterns
from judge.errors import JudgeError
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.checking import objection
from judge.input_spec.language.format_tree import write

SENTENCE = b"the quick brown fox jumps over the lazy dog again and again and again"
NESTED = "n;" + "".join(f"{'  ' * depth}n lines:;" for depth in range(7)) + "  " * 7


def test_a_repeat_in_a_repeat_is_matched_on_a_sentence():
    description = described("s", "s matches ([a-z]+ ?)+")
    assert objection(description, SENTENCE) is None
    assert "breaks" in objection(description, SENTENCE + b".")


def test_a_pattern_that_takes_too_long_is_named_with_its_line(monkeypatch):
    monkeypatch.setattr(user_patterns, "_SECONDS", 0.05)
    with pytest.raises(JudgeError, match=r"a.yaml:20: .*\{1,20\} \?.* takes too long"):
        objection(described("s", "s matches ([a-z]{1,20} ?){1,100}"), SENTENCE + b".")


@pytest.mark.parametrize("pattern", ["[a-z]{n}", "(a|b){n}", "a{n}b*c*"])
def test_a_huge_count_in_a_pattern_needs_no_memory(pattern):
    description = described("n;s", f"1 <= n;s matches {pattern}")
    assert objection(description, b"3\naaa\n") is None
    assert "breaks" in objection(description, b"900000000\naaa\n")


@pytest.mark.parametrize(
    ("layout", "text"),
    [("n m;n lines: a[m]", b"1000000000000000000 0\n"), (f"m;{NESTED}a[m]", b"0\n10\n")],
)
def test_too_many_rows_with_nothing_in_them_are_refused(layout, text):
    description = described(layout, "0 <= n;0 <= m;1 <= a <= 9")
    assert "limit of 1,000,000" in objection(description, text)


def test_empty_rows_within_the_limit_are_read():
    assert objection(described("n m;n lines: a[m]", "0 <= n, m;1 <= a <= 9"), b"1000 0\n") is None


def test_a_description_whose_inputs_are_all_too_large_is_refused():
    generator = InputGenerator(described(f"{NESTED}x", "10 <= n <= 100;1 <= x <= 9"))
    with pytest.raises(JudgeError, match="limit of 5,000,000"):
        generator.check_satisfiable()


def test_deeply_nested_lists_keep_near_the_size_that_is_asked_for():
    description = described(f"{NESTED}x", "1 <= n <= 100;1 <= x <= 9")
    values = InputGenerator(description).random(Random(1), 1000, is_full=True)
    assert 100 < write(description.format_tree, values).count(b"\n") < 10_000


def test_a_sample_that_is_too_large_to_learn_from_is_called_so(space):
    space.write({"a.py": "print(1)", "a1.in": "40000\n" + "7 " * 40_000, "a1.out": "1\n"})
    outcome = space.judge("describe", "a.py")
    assert outcome.status == 2 and "larger than 64,000 bytes" in outcome.err


def test_counts_that_multiply_are_not_all_at_their_bounds():
    description = described("n;n lines:;  m;  a[m]", "1 <= n, m <= 400;1 <= a <= 9")
    made = (InputGenerator(description).random(Random(seed), 400) for seed in range(30))
    assert max(len(write(description.format_tree, own).split()) for own in made) < 15_000

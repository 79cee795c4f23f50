"""Which failure on a guessed input is shown, and which is set aside."""

from types import SimpleNamespace

import pytest
from search_answers import answer_to

from judge.input_spec.infer.stretch import Departure, StretchGauge
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.model.verdict import Verdict
from judge.search.budget import Budget
from judge.search.inputs import RatedGenerator, Trust
from judge.search.stress.suspects import Suspects

LIST = parse_description(Passage("n\na[n]"), Passage("0 <= n <= 9\n-9 <= a <= 10^9"))
SAMPLES = [b"3\n5 9 5\n"]
NEGATIVE, SHORT, ALIKE, HUGE = b"3\n5 -1 5\n", b"1\n7\n", b"3\n9 5 5\n", b"3\n5 99999999 5\n"
MISREAD, LONGER = b"2\n5 9\n", b"9\n5 999 5 1 2 3 4 5 6\n"
READS_MORE = Departure("the reference reads more", 0.95, excuses=True)


def shown_after(failures, agreed=100, trust=Trust.GUESSED):
    """Give the input that is shown, and the number of failures that were set aside."""
    gauge = StretchGauge(LIST, SAMPLES)
    mix = SimpleNamespace(gauge=gauge, samples=SAMPLES, seconds=20, look_near=lambda *_: None)
    suspects = Suspects(SimpleNamespace(problem=SimpleNamespace(reference="brute")), mix)
    suspects._signs = SimpleNamespace(of=lambda own: [READS_MORE] * (own.input.text == MISREAD))
    for text, verdict in [*[(ALIKE, Verdict.AC)] * agreed, *failures]:
        answer = answer_to(RatedGenerator(LIST, trust).input(text), "", verdict)
        assert not suspects.ends_search(answer, Budget.of(20))
    first = next((answer.input.text for answer in suspects.likeliest()), None)
    return first, len(list(suspects.gaps()))


@pytest.mark.parametrize(
    ("failures", "outcome"),
    [
        ([(SHORT, Verdict.WA)], (SHORT, 0)),
        ([(SHORT, Verdict.WA), (ALIKE, Verdict.WA), (HUGE, Verdict.WA)], (ALIKE, 0)),
        ([(NEGATIVE, Verdict.WA)], (NEGATIVE, 0)),
        ([(MISREAD, Verdict.WA)], (None, 1)),
        ([(MISREAD, Verdict.WA), (NEGATIVE, Verdict.WA)], (NEGATIVE, 1)),
        ([(LONGER, Verdict.TLE)], (LONGER, 0)),
        ([(NEGATIVE, Verdict.WA), (SHORT, Verdict.RE)], (SHORT, 0)),
        ([(HUGE, Verdict.WA)], (HUGE, 0)),
        ([(HUGE, Verdict.TLE)], (None, 1)),
        ([(ALIKE, Verdict.TLE)], (ALIKE, 0)),
    ],
)
def test_the_failure_that_is_most_like_the_samples_is_shown(failures, outcome):
    assert shown_after(failures) == outcome


def test_nothing_is_set_aside_after_few_rounds_that_agreed():
    assert shown_after([(MISREAD, Verdict.WA)], agreed=5)[0] == MISREAD


def test_a_run_that_was_cut_short_is_never_the_finding():
    assert shown_after([(HUGE, Verdict.TLE)], agreed=5) == (None, 1)


def test_a_timeout_within_the_bounds_of_the_statement_is_shown():
    assert shown_after([(HUGE, Verdict.TLE)], trust=Trust.PARTIAL) == (HUGE, 0)

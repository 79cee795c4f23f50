"""The search and the shrinker, with an oracle that starts no process."""

import threading
from random import Random
from types import SimpleNamespace

import pytest
from search_answers import answer_to

from judge.deadlines import OutOfTime, check_time, stopping_when
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.judging.generator import GeneratorFailure
from judge.judging.session import Observer
from judge.model.gaps import GapKind
from judge.model.limits import Limits
from judge.model.verdict import Verdict
from judge.search.budget import Budget, TimeShares
from judge.search.corpus import Corpus
from judge.search.engine import Search, Sources
from judge.search.inputs import Input, Invalid, TooSlow
from judge.search.mix import TimedSource
from judge.search.shrinking import Shrinker


def oracle(replies=None, jobs=1, description=None, validators=()):
    """It answers every input but those in `replies`."""
    session = SimpleNamespace(
        settings=SimpleNamespace(jobs=jobs),
        pool=SimpleNamespace(aborted=False, abort=lambda: None, resume=lambda: None),
        observer=Observer(),
    )
    return SimpleNamespace(
        session=session,
        problem=SimpleNamespace(
            description=description, extra_constraints=(), limits=Limits(time=0.01)
        ),
        validators=validators,
        refusal=lambda given: None,
        answer=lambda given, progress: (replies or {}).get(given.text) or answer_to(given, ""),
    )


class Numbers:
    """A source that prints the round's number, modulo a period."""

    def __init__(self, period=10**9):
        self._period = period

    def next(self, random, number):
        return Input(b"%d" % (number % self._period))


def searched(source, fails, rounds=50, is_strict=True, **options):
    search = Search(oracle(**options), Sources(Corpus(), source, is_strict=is_strict), seed=1)
    search.run(fails, Budget.of(None, rounds), lambda answer: None)
    return search


def test_the_earliest_failing_round_counts_though_a_later_one_ends_first():
    later_has_failed = threading.Event()

    def fails(answer):
        if answer.input.text == b"3":
            return later_has_failed.wait(30)
        if answer.input.text == b"7":
            later_has_failed.set()
        return answer.input.text == b"7"

    search = searched(Numbers(), fails, jobs=2)
    assert (search.found.input.text, search.rounds_by_input().total()) == (b"3", 4)


@pytest.mark.parametrize("reply", [Invalid(Input(b"2"), "no"), TooSlow(Input(b"2"), "no")])
def test_an_input_with_no_answer_ends_only_a_strict_search(reply):
    assert searched(Numbers(), lambda _: False, replies={b"2": reply}).found is reply
    lenient = searched(Numbers(), lambda _: False, is_strict=False, replies={b"2": reply})
    assert (lenient.found, lenient.rounds_by_input().total()) == (None, 49)


def test_a_generator_that_fails_is_no_finding():
    def fail(random, number):
        raise GeneratorFailure("it printed nothing")

    found = searched(SimpleNamespace(next=fail), lambda _: True).found
    assert isinstance(found, Invalid) and "printed nothing" in found.message


@pytest.mark.parametrize(("is_strict", "rounds"), [(True, 1000), (False, 5)])
def test_repeats_are_rounds_only_in_a_strict_search(is_strict, rounds):
    search = searched(Numbers(period=5), lambda _: False, 1000, is_strict)
    assert (search.rounds_by_input().total(), search.has_run_out) == (rounds, not is_strict)


def test_time_goes_to_the_work_that_is_furthest_behind_its_share():
    shares, turns = TimeShares(), []
    for _ in range(12):
        turns.append(shares.furthest_behind({"cases": 8, "builds": 1, "inputs": 3}))
        shares.charge(turns[-1], 1)
    assert [turns.count(work) for work in ("cases", "builds", "inputs")] == [8, 1, 3]


@pytest.mark.parametrize(("valid", "invalid", "share"), [(0, 0, 2), (9, 10, 2), (4, 15, 1), (0, 99, 0.2)])  # fmt: skip
def test_a_source_loses_time_if_most_of_its_inputs_are_refused(valid, invalid, share):
    timed = TimedSource("small", 2, Numbers())
    for is_valid in [True] * valid + [False] * invalid:
        timed.note_validity(is_valid)
    assert timed.share == pytest.approx(share)


def test_a_source_gets_only_spot_checks_until_one_is_refused():
    timed, random = TimedSource("small", 1, Numbers()), Random(1)
    for _ in range(12):
        assert timed.needs_validation(random)
        timed.note_validity(True)
    assert 50 < sum(timed.needs_validation(random) for _ in range(1000)) < 150
    timed.note_validity(False)
    assert all(timed.needs_validation(random) for _ in range(100))


def test_a_reference_that_is_mostly_too_slow_is_asked_now_and_then():
    timed, asked = TimedSource("largest", 1, Numbers()), 0
    for _ in range(200):
        if timed.asks_reference():
            asked += 1
            timed.note_reference(is_too_slow=True)
    assert 15 < asked < 25


def test_a_rare_behaviour_is_mutated_as_often_as_a_common_one():
    corpus, random = Corpus(), Random(1)
    for number in range(100, 200):
        corpus.add(answer_to(b"%d" % number, "no"), random)
    corpus.add(answer_to(b"999", "yes"), random)
    parents = [corpus.parent(random) for _ in range(1000)]
    assert 400 < parents.count(b"999") < 600 and b"199" in parents and len(set(parents)) == 5
    assert corpus.answers() == []


def test_a_corpus_with_room_keeps_a_few_agreed_answers_of_each_behaviour():
    corpus, random = Corpus(room=10**6), Random(1)
    for number in range(100, 200):
        corpus.add(answer_to(b"%d" % number, "no"), random)
    corpus.add(rare := answer_to(b"998", "yes"), random)
    corpus.add(answer_to(b"999", "yes", Verdict.WA), random)
    assert len(corpus.answers()) == 9 and corpus.answers()[1] is rare


LIST = parse_description(Passage("n\na[n]\n"), Passage("1 <= n <= 9\n0 <= a <= 99\n"))


@pytest.mark.parametrize(
    ("known", "smallest"),
    [({"description": LIST}, b"1\n42\n"), ({"validators": ["any"]}, b"42\n"), ({}, None)],
    ids=["description", "validator", "nothing"],
)
def test_an_input_shrinks_as_far_as_its_validity_can_be_checked(known, smallest):
    failing = [None]

    def fails(given):
        if has_failed := b"42" in given.text.split():
            failing.append(given.text)
        return has_failed and given.is_validated

    Shrinker(oracle(**known), Input(b"4\n7 42 13 5\n"), fails, Budget.of(None)).run(False)
    assert failing[-1] == smallest


def test_a_paused_budget_is_not_spent(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100)
    monkeypatch.setattr("judge.search.budget.time", clock)
    budget = Budget.of(5)
    with budget.paused():
        clock.monotonic = lambda: 200
        assert not budget.is_spent()
    assert budget.seconds_left == 5


@pytest.mark.parametrize("seen", [{"has_failure": True}, {"running": ("a", -1e9)}])
def test_a_failure_that_is_not_confirmed_by_the_final_deadline_leaves_a_gap(seen):
    own, budget = oracle(), Budget.of(1000)

    def answer(given, progress):
        vars(progress).update(seen)
        budget.final = 0
        while True:
            check_time()

    own.answer = answer
    search = Search(own, Sources(Corpus(), Numbers(), is_strict=True), seed=1)
    search.run(pytest.fail, budget, pytest.fail)
    assert [gap.kind for gap in search.unfinished] == [GapKind.WEAK_SEARCH]


def test_a_step_after_the_search_ends_by_the_final_deadline(monkeypatch):
    monkeypatch.setattr("judge.search.budget.time", SimpleNamespace(monotonic=lambda: 100))
    whole = Budget(deadline=90, final=110)
    steps = whole.for_step(5), whole.for_step(30), whole.for_step(30, spared=4)
    assert [step.seconds_left for step in steps] == [5, 10, 6]


def test_an_input_is_given_up_while_it_is_made():
    checks = iter([False, False, True])
    with pytest.raises(OutOfTime), stopping_when(lambda: next(checks)):
        InputGenerator(LIST).random(Random(1), 9, is_full=True)
        InputGenerator(LIST).random(Random(2), 9, is_full=True)


def test_no_input_is_tried_once_the_time_is_up():
    with pytest.raises(OutOfTime):
        Shrinker(oracle(description=LIST), Input(b"2\n7 4\n"), pytest.fail, Budget(0)).run()

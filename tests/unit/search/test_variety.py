"""The further cases that `judge audit --fix` chooses."""

from itertools import islice

from search_answers import answer_to

from judge.search.audit.variety import most_varied, plain_traits


def first_choices(answers, wanted):
    traits = {answer: plain_traits(answer) for answer in answers}
    return list(islice(most_varied(traits, [], wanted), wanted))


def test_one_common_answer_does_not_fill_the_suite():
    common = [answer_to(b"1" * 2**size, "impossible") for size in range(11)]
    rare = [answer_to(b"%d" % number, str(number)) for number in range(16, 24)]
    assert len({answer.behaviour for answer in rare}) == 1
    assert sum(answer in rare for answer in first_choices(common + rare, 10)) >= 5


def test_a_fifth_of_the_cases_are_large():
    small = [answer_to(b"%d" % number, str(number)) for number in range(20)]
    large = [answer_to(b"1" * (4000 + number), str(-number)) for number in range(20)]
    assert sum(answer in large for answer in first_choices(small + large, 10)) == 2


def test_a_guessed_input_is_never_chosen():
    answers = [answer_to(b"1", "1"), answer_to(b"22", "2", is_validated=False)]
    assert first_choices(answers, 2) == answers[:1]

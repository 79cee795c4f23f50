"""A failure on an input that may be invalid: its status, and the question in a terminal."""

import os
import pty
import select

import pytest
import yaml

READ = "n = int(input()); a = list(map(int, input().split()))\n"
RIGHT, SKIPS_FIRST = READ + "print(max(a))", READ + "print(max(a[1:] or a))"
NEEDS_TWO = READ + "print(max(a[0], a[1], *a))"
SAMPLE = {"a1.in": "2\n1 3\n", "a1.out": "3\n", "brute.py": RIGHT}
DESCRIBED = "input_format: |\n  n\n  a[n]\nconstraints: |\n  %s\n  1 <= n <= 9\n  1 <= a <= 9\n"
UNCHECKED = "# Correct these from the statement, and then delete this line."
STATEMENT = """
    # Tallest tree

    ## Input

    The first line contains an integer $n$ ($2 \\le n \\le 9$).
    The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 99$). %s

    ## Output

    Print the greatest height. %s
"""
QUICK = "--seed", "1", "--rounds", "80", "--shrink-time", "2s", "--no-explain"


def stress(space, *options):
    return space.judge("stress", "a.py", *QUICK, "--format", "json", *options)


def converse(space, *turns):
    """Run a stress test in a terminal. Each turn is a text to wait for, and the line to type."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = space.start("stress", "a.py", *QUICK, **streams)
    os.close(theirs)
    screen, seen, waiting = "", 0, list(turns)
    try:
        while select.select([ours], [], [], 120)[0]:
            screen += os.read(ours, 4096).decode(errors="replace")
            if waiting and waiting[0][0] in screen[seen:]:
                seen = len(screen)
                os.write(ours, waiting.pop(0)[1].encode() + b"\n")
        process.kill()
    except OSError:  # The command has ended.
        pass
    finally:
        os.close(ours)
    assert not waiting, screen
    return process.wait(), screen


def test_a_yes_saves_the_input_and_makes_it_a_failure(space):
    space.write(SAMPLE | {"a.py": SKIPS_FIRST})
    status, screen = converse(space, ("Type y or n", "perhaps"), ("Type y or n", "y"))
    assert status == 1 and "FAILED" in screen and screen.count("actual") == 1
    assert space.run("a.py").verdicts == {"a": "WA AC"}


def test_a_typed_rule_is_checked_and_kept_and_the_search_goes_on(space):
    space.write(SAMPLE | {"a.py": NEEDS_TWO, "a.yaml": "time_limit: 5s\n"})
    status, screen = converse(
        space,
        ("Type y or n", "n"),
        ("Type the rule", "2 <= m"),
        ("Type the rule", "3 <= n"),
        ("Type the rule", "n <= 5"),
        ("Type the rule", "2 <= n"),
    )
    assert "does not keep this rule" in screen and "the input keeps this rule" in screen
    assert status == 0
    assert yaml.safe_load(space.read("a.yaml"))["extra_constraints"] == ["2 <= n"]
    assert stress(space).status == 0


def test_after_a_plain_no_such_inputs_are_avoided(space):
    space.write(SAMPLE | {"a.py": NEEDS_TWO})
    status, screen = converse(space, ("Type y or n", "n"), ("Type the rule", ""))
    assert status == 0 and "keep `n > 1`" in screen and not (space.root / "a.yaml").exists()


@pytest.mark.parametrize(("comment", "status"), [(UNCHECKED, 3), ("# Mine.", 1)])
def test_a_saved_guess_proves_nothing_until_it_is_checked(space, comment, status):
    space.write(SAMPLE | {"a.py": SKIPS_FIRST, "a.yaml": DESCRIBED % comment})
    outcome = stress(space)
    assert (outcome.status, bool(outcome.json["finding"]["saved_to"])) == (status, status == 1)


def test_a_failure_at_an_unseen_size_gives_way_to_one_like_the_samples(space):
    wrong = READ + "print(max(a[1:]) + (a[-1] == 1))"
    space.write(SAMPLE | {"a.py": wrong, "a1.in": "4\n2 1 7 7\n", "a1.out": "7\n"})
    finding = stress(space).json["finding"]
    assert finding["input"].startswith("4\n") and finding["unlike_samples"] == []


def test_an_empty_answer_may_be_right_so_it_excuses_no_failure(space):
    first_even = READ + "for x in a:\n    if x % 2 == 0: print(x); break"
    asserted = READ + "print(next(x for x in a if x % 2 == 0))"
    space.write({"a.py": asserted, "brute.py": first_even, "a1.in": "3\n1 4 6\n", "a1.out": "4\n"})
    outcome = stress(space, "--rounds", "30")
    assert outcome.status == 3
    assert "the reference prints nothing" in outcome.json["finding"]["unlike_samples"][0]


@pytest.mark.parametrize("files", [{}, {"a.md": STATEMENT % ("The heights look pleasing.", "")}])
def test_a_sorted_sample_does_not_hide_a_forgotten_sort(space, files):
    sample = {"a1.in": "8\n1 3 4 9 20 31 32 50\n", "a1.out": "50\n"}
    space.write(SAMPLE | sample | files | {"a.py": READ + "print(a[-1])"})
    outcome = stress(space, "--rounds", "30", "--shrink-time", "1ms")
    assert outcome.status == 3 and "sorted(a)" in str(outcome.json["finding"]["unlike_samples"])


def test_an_ok_names_the_rules_that_only_the_samples_suggest(space):
    sample = {"a1.in": "5\n2 5 1 4 3\n", "a1.out": "5\n"}
    outcome = stress(space.write(SAMPLE | sample | {"a.py": RIGHT}), "--rounds", "20")
    assert outcome.status == 0 and "`permutation(a)`" in outcome.json["not_checked"][0]


def test_a_failure_is_set_aside_if_the_reference_answers_with_infinity(space):
    least_even = READ + "print(min([x for x in a if x %% 2 == 0] + [%s]))"
    files = {"a.py": least_even % "10**18", "brute.py": least_even % "10**9 + 7"}
    # With these bounds, no input holds such a number itself, which would explain the answer.
    files["a.md"] = STATEMENT % ("It is guaranteed that an answer exists.", "")
    space.write(files | {"a1.in": "3\n1 4 6\n", "a1.out": "4\n"})
    outcome = stress(space, "--rounds", "200")
    assert outcome.status == 0 and "for infinity" in str(outcome.json["not_checked"])


def test_an_answer_like_infinity_does_not_outweigh_a_statement_that_was_fully_read(space):
    files = {"brute.py": READ + "print(2**31 if min(a) > 50 else max(a))", "a.py": RIGHT}
    space.write(SAMPLE | files | {"a.md": STATEMENT % ("", "")})
    assert stress(space).status == 1


def test_a_bound_that_the_statement_lacks_does_not_hide_a_bug(space):
    unbounded = (STATEMENT % ("", "")).replace("($1 \\le a_i \\le 99$)", "")
    space.write(SAMPLE | {"a.py": READ + "print(max(a) % 65536)", "a.md": unbounded})
    outcome = stress(space)
    assert outcome.status == 3 and max(map(int, outcome.json["finding"]["input"].split())) >= 65536


@pytest.mark.parametrize(("rounds", "status"), [("40", 3), ("200", 0)])
def test_a_reference_may_refuse_most_guessed_inputs_if_many_are_left(space, rounds, status):
    picky = READ + "assert sum(a) % 3 == 1; print(max(a))"
    space.write(SAMPLE | {"a.py": RIGHT, "brute.py": picky})
    outcome = stress(space, "--rounds", rounds)
    assert outcome.status == status and "failed on most inputs" in str(outcome.json["not_checked"])


def test_a_statement_with_nothing_unread_makes_a_finding_sure(space):
    space.write(SAMPLE | {"a.py": SKIPS_FIRST, "a.md": STATEMENT % ("", "")})
    outcome = stress(space)
    assert (outcome.status, outcome.json["finding"]["input"]) == (1, "2\n2 1\n")


def test_an_unread_rule_is_what_the_user_must_check(space):
    promise = "It is guaranteed that the trees form a pleasing skyline."
    space.write(SAMPLE | {"a.py": SKIPS_FIRST, "a.md": STATEMENT % (promise, "")})
    outcome = stress(space)
    assert outcome.status == 3 and outcome.json["finding"]["unread"] == [f'"{promise}"']


def test_a_rule_of_the_user_settles_the_warning_about_a_sentence(space):
    space.write(SAMPLE | {"a.py": RIGHT, "a.md": STATEMENT % ("The heights look pleasing.", "")})
    assert "did not understand" in stress(space, "--rounds", "2").err
    space.write({"a.yaml": "extra_constraints: [distinct(a)]\n"})
    assert "did not understand" not in stress(space, "--rounds", "2").err


def test_outputs_that_differ_prove_nothing_where_several_are_right(space):
    several = "If there are several answers, print any of them."
    space.write(SAMPLE | {"a.py": SKIPS_FIRST, "a.md": STATEMENT % ("", several)})
    outcome = stress(space)
    assert (outcome.status, outcome.json["finding"]) == (3, None)
    assert [gap["kind"] for gap in outcome.json["unsure"]] == ["missing-checker"]


def test_a_reference_with_no_answer_casts_doubt_on_the_statement(space):
    silent = READ + "if max(a) > 1: print(max(a))"
    space.write(SAMPLE | {"a.py": RIGHT, "brute.py": silent, "a.md": STATEMENT % ("", "")})
    outcome = stress(space)
    assert outcome.status == 3 and "prints nothing" in outcome.json["unsure"][0]["text"]


@pytest.mark.parametrize(("promise", "status"), [("", 0), ("The heights look pleasing.", 2)])
def test_generated_cases_follow_a_statement_only_if_all_of_it_was_read(space, promise, status):
    cases = "reference: brute.py\ncases:\n  - seeds: 1..3\n"
    space.write(SAMPLE | {"a.py": RIGHT, "a.yaml": cases, "a.md": STATEMENT % (promise, "")})
    outcome = space.judge("run", "a.py")
    assert outcome.status == status and promise in outcome.err

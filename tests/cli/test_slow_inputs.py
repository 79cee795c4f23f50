"""`stress --slow`, and how close a search came. A program here is quick, or else it never ends."""

import pytest

SAMPLE = 'time_limit: 500ms\ncases: [{input: "3\\n1 5 2", expected: 5}]\n'
DESCRIBED = (
    SAMPLE + "input_format: |\n  n\n  a[n]\nconstraints: |\n  1 <= n <= 2000\n  1 <= a <= 10^9\n"
)
READ = "n, a = int(input()), list(map(int, input().split()))\n"
QUICK = READ + "print(max(a))"
SLOW_IF_EQUAL = READ + "while n > 1000 and len(set(a)) == 1: pass\nprint(max(a))"
SLOW_IF_LONG = READ + "while n > 500: pass\nprint(max(a))"
GENERATOR = "import random, sys\nn = int((sys.argv + [4])[2]); print(n); print(*random.choices(range(1, 99), k=n))"


def stress(space, *arguments):
    return space.judge("stress", "p", "--seed", "1", "--format", "json", "-j", "1", *arguments)


def kinds(done):
    return done.status, [gap["kind"] for gap in done.json["unsure"]]


def test_the_worst_shape_is_found_named_and_saved_whole(space):
    # The reference would hang too, and the crash on short lists must not end the search.
    space.problem(
        DESCRIBED + "reference: brute",
        a_py=SLOW_IF_EQUAL + "\nassert n > 40 or a == [1, 5, 2]",
        brute_py=SLOW_IF_LONG,
    )
    done = stress(space, "--slow", "--time", "100s")
    finding, slowest = done.json["finding"], done.json["slowest"]
    assert (done.status, [own["solution"] for own in finding["results"]]) == (1, ["a"])
    assert finding["input"].startswith("2000\n") and "all equal" in finding["shape"]
    assert [line["line"] for line in finding["hot_lines"]] == [2] and finding["saved_to"]
    assert (slowest["solution"], slowest["input_bytes"]) == ("a", len(finding["input"]))


def test_another_failure_is_shown_if_no_input_is_slow(space):
    space.problem(DESCRIBED, a_py=QUICK + "\nassert n < 9")
    done = stress(space, "--slow", "--rounds", "5", "--shrink-time", "1ms")
    assert (done.status, done.json["finding"]["results"][0]["verdict"]) == (1, "RE")


def test_no_output_is_checked_or_compared(space):
    space.problem(DESCRIBED + "checker: ../check.py", a_py=QUICK, b_py=READ + "print(-1)")
    space.write({"check.py": "def check(input, output, answer): raise RuntimeError"})
    assert kinds(stress(space, "--slow", "--rounds", "20")) == (0, [])


def test_a_quick_solution_is_ok_only_if_the_bounds_were_reached(space):
    done = stress(space.problem(DESCRIBED, a_py=QUICK), "--slow", "--rounds", "25")
    assert kinds(done) == (0, []) and done.json["slowest"]["reach"] == "bounds"
    space.write({"short.py": "assert int(input()) < 100"})
    space.problem(DESCRIBED + "validator: ../short.py")
    done = stress(space, "--slow", "--rounds", "25")
    assert kinds(done) == (3, ["weak-search"]) and done.json["slowest"]["reach"] == "far-below"


def test_a_timeout_on_a_guess_is_not_failed(space):
    done = stress(space.problem(SAMPLE, a_py=SLOW_IF_LONG), "--slow", "--time", "100s")
    assert kinds(done) == (3, ["unconfirmed-input"]) and done.json["slowest"]["reach"] == "guessed"


@pytest.mark.parametrize(("size", "status"), [(("--size", "800"), 1), ((), 3)])
def test_a_generator_is_trusted_up_to_the_size_that_the_user_gives(space, size, status):
    space.problem(SAMPLE + "generator: ../gen.py", a_py=SLOW_IF_LONG).write({"gen.py": GENERATOR})
    done = stress(space, "--slow", "--time", "100s", "--shrink-time", "2s", *size)
    assert done.status == status and done.json["finding"]["shape"].startswith("gen.py ")


def test_a_generator_that_ignores_the_size_is_trusted_and_its_small_inputs_prove_little(space):
    fixed = GENERATOR.replace("int((sys.argv + [4])[2])", "4")
    space.problem(SAMPLE + "generator: ../gen.py", a_py=QUICK).write({"gen.py": fixed})
    done = stress(space, "--slow", "--rounds", "20")
    assert kinds(done) == (3, ["weak-search"]) and done.json["slowest"]["reach"] == "unknown"


def test_a_plain_search_says_how_close_it_came_without_the_reference(space):
    settings = SAMPLE + "generator: ../gen.py\nreference: brute"
    space.problem(settings, a_py=QUICK, brute_py="sum(range(10**6))\n" + QUICK)
    done = space.write({"gen.py": GENERATOR}).judge("stress", "p", "--rounds", "3")
    line = " ".join(done.out.partition("SLOWEST")[2].split())
    assert line.startswith("a: ") and "of the 500ms limit" in line and "may be allowed" in line


def test_a_plain_search_has_the_shapes_too(space):
    rule = "while n == 2000 and a[:3] + a[-1:] == [1, 1, 2, 1000]: pass\n"
    done = stress(space.problem(DESCRIBED, a_py=READ + rule + "print(max(a))"), "--time", "100s")
    assert done.status == 1 and "each value twice" in done.json["finding"]["shape"]


def test_a_prediction_rests_on_the_worst_shape(space):
    space.problem(DESCRIBED, a_py=SLOW_IF_EQUAL.replace("n > 1000", "n > 20"))
    done = space.judge("bench", "p", "--predict", "200", "--time", "1ms", "--format", "json")
    prediction = done.json["growth"][0]["prediction"]
    assert prediction["timed_out"] and "all equal" in prediction["shape"]

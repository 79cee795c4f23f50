"""Each attack against a program that it breaks and a cured one. The programs count their steps."""

import io
import operator
from contextlib import redirect_stdout
from itertools import accumulate
from random import Random

import pytest
from driver import fixture
from search_answers import answer_to

from judge.assessment.finding import BusyLine
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.model.verdict import Verdict
from judge.search.attacks import blame
from judge.search.attacks.code import Code
from judge.search.attacks.collisions import Hash, colliding
from judge.search.attacks.hash_constants import fixed_hashes
from judge.search.attacks.table import ATTACKS, Cause
from judge.search.attacks.waiting import Waiting, recipes
from judge.search.inputs import RatedGenerator, Trust

LIST = "n;a[n]", "1 <= n <= 1000;1 <= a <= 1e9"
QUERIES = "n q;q lines: kind u v", "1 <= n, q <= 2000;0 <= kind <= 1;1 <= u, v <= n"
GRAPH = "n m s;m lines: u v w", "2 <= n, m <= 2000;1 <= s, u, v <= n;1 <= w <= 1e9;simple(u, v)"
PARENTS = "n;p[n-1]", "2 <= n <= 1000;1 <= p <= i"
TWO_WORDS = "s;t", "s, t matches [a-z]{1,2000};len(t) <= len(s)"
TESTS = "t;t tests:;  n;  a[n]", "1 <= t <= 900;2 <= n <= 2000;1 <= a <= n;sum(n) <= 1500"
WORDS = "n;n lines: s", "1 <= n <= 1000;s matches [a-z]{1,%d}"
PARTS = (
    "s;q;q lines: a b c d",
    "s matches [a-z]{1,9999};1 <= q <= 500;1 <= a <= b <= len(s);1 <= c <= d <= len(s)",
)
MOST_STEPS = 40_000


def attacks(source, problem, runtime=""):
    """Yield the inputs that a source gets. Each must fit the description."""
    description = parse_description(*(Passage(text.replace(";", "\n")) for text in problem))
    generator = RatedGenerator(description, Trust.SURE)
    for recipe in recipes(generator, {"a": Code(source, runtime)}, Random(1)):
        if made := recipe.make():
            assert objection(description, made.text) is None
            yield made


def name_of(made):
    return next(iter(made.recipe.attack.causes.values())).name


def output(source, text, **settings):
    """It is None if the program takes too many steps."""
    steps, lines = 0, iter(text.decode().splitlines())

    def step(count):
        nonlocal steps
        if (steps := steps + count) > MOST_STEPS:
            raise TimeoutError

    with redirect_stdout(io.StringIO()) as printed:
        try:
            exec(source, {"input": lines.__next__, "step": step, **settings})
        except TimeoutError:
            return None
    return printed.getvalue()


ORDER = "an order that defeats a quicksort"
PIVOTS = "first", "last", "middle", "upper middle", "median", "upper median"
SORTS = [
    ("quicksort", LIST, {"PIVOT": pivot, "SPLIT": split}, ORDER)
    for pivot in PIVOTS
    for split in ("hoare", "to_end", "to_front", "stable")
]


@pytest.mark.parametrize(
    ("program", "problem", "settings", "name"),
    [
        *SORTS,
        ("quicksort", LIST, {"PIVOT": "random", "SPLIT": "to_end"}, "many equal values"),
        ("union_find", QUERIES, {"TURNED": False}, "a long chain in a union-find"),
        ("union_find", QUERIES, {"TURNED": True}, "a long chain in a union-find"),
        ("spfa", GRAPH, {}, "a graph against SPFA"),
        ("depths", PARENTS, {}, "a deep tree"),
        ("matches", TWO_WORDS, {}, "periodic strings"),
        ("clears", TESTS, {}, "a fixed cost for each test"),
    ],
)
def test_an_attack_slows_a_program_but_not_its_control_or_the_cured_one(
    program, problem, settings, name
):
    source = fixture(f"attacks/{program}.py")

    def ends(text, is_cured=False):
        return output(source, text, CURED=is_cured, **settings) is not None

    made = next(own for own in attacks(source, problem) if not ends(own.text))
    assert name_of(made) == name
    assert ends(made.text, is_cured=True)
    assert all(map(ends, made.recipe.controls(made.text)))


DIFFERENT = """
%s
def digest(word):
    h = g = 0
    for c in word.encode():
        %s
    return word if CURED else (h, g)
print(len({digest(input()) for _ in range(int(input()))}))
"""
FIXED, OVERFLOW = "with a fixed base", "modulo 2^64"
ONE_MODULUS = "B = 911; M = 998244353", "h = (h * B + c) % M"


@pytest.mark.parametrize(
    ("constants", "step", "longest", "name"),
    [
        (*ONE_MODULUS, 10, FIXED),
        ("B = 911; M = 998244353", "h = (h + c * pow(B, g, M)) % M; g += 1", 10, FIXED),
        ("", "h = (h * 31 + c) % 1000000007; g = (g * 37 + c) % 1000000009", 20, FIXED),
        ("BASE = 10007; MOD = (1 << 61) - 1", "h *= BASE; h += c; h %= MOD", 50, FIXED),
        ("mask = 2**64 - 1", "h = h * 131 + c & mask", 20, FIXED),
        ("mask = 2**64 - 1; b = id(mask) | 1", "h = h * b + c & mask", 1024, OVERFLOW),
        ("mask = 2**32 - 1; b = id(mask) | 1", "h = h * b + c & mask", 200, OVERFLOW),
    ],
)
def test_colliding_words_are_counted_as_one(constants, step, longest, name):
    source = DIFFERENT % (constants, step)

    def is_right(text):
        return output(source, text, CURED=False) == output(source, text, CURED=True)

    problem = WORDS[0], WORDS[1] % longest
    made = next(own for own in attacks(source, problem) if not is_right(own.text))
    assert name in name_of(made)
    assert all(map(is_right, made.recipe.controls(made.text)))


@pytest.mark.parametrize("constants", ["131, 10**9 + 7", "id(input) | 1, 2**64 # hash"])
def test_queries_point_at_colliding_parts_of_one_string(constants):
    source = fixture("attacks/same_parts.py").replace("131, 10**9 + 7", constants)
    cured = source.replace("CURED = False", "CURED = True")
    made = next(
        own for own in attacks(source, PARTS) if output(source, own.text) != output(cured, own.text)
    )
    assert "as the two halves of s" in made.shape


@pytest.mark.parametrize(("letters", "longest"), [("ab", 64), ("ab", 9999), ("0123456789", 30)])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_collisions_use_only_the_letters_and_the_length_allowed(letters, longest, is_mirrored):
    modulus = 10**18 + 9 if longest > 64 else 1000003
    pair = colliding((Hash(257, modulus),), letters, longest, is_mirrored)
    hashes = {
        sum(ord(c) * pow(257, at, modulus) for at, c in enumerate(word)) % modulus for word in pair
    }
    assert len(hashes) == 1 and len(set(pair)) == 2
    assert len(pair[0]) <= longest and set(pair[0] + pair[1]) <= set(letters)


M7, M9 = 10**9 + 7, 10**9 + 9


@pytest.mark.parametrize(
    ("source", "first"),
    [
        (
            "const int P = 31, MOD = 1e9 + 7, N = 2e5; h[i + 1] = (1LL * h[i] * P + s[i]) % MOD;",
            [(31, M7)],
        ),
        ("#define B 233ULL\nh = h * B + c;", [(233, 2**64)]),
        (
            "const ll M[2] = {1'000'000'007, (ll)1e9 + 9}, B[2] = {29, 31}; h[k] = (h[k] * B[k] + c) % M[k];",
            [(29, M7), (31, M9)],
        ),
        (
            "const BASE: u64 = 1_007; const MOD: u64 = (1 << 61) - 1; h = add(mul(h, BASE), c);",
            [(1007, 2**61 - 1)],
        ),
        ("p, m = 53, int(1e9) + 9\nh = (h + c * power) % m\npower = power * p % m", [(53, M9)]),
        ("seen.add(word.hashCode());", [(31, 2**32)]),
        ("B = randrange(M); M = 9**9**9**9; h = (h * B + c) % M", None),
    ],
)
def test_bases_and_moduli_are_read_from_a_source(source, first):
    assert next(map(list, fixed_hashes(Code(source))), None) == first


@pytest.mark.parametrize(
    ("statement", "add"), [("total += x", operator.add), ("total ^= x", operator.xor)]
)
def test_the_keys_against_a_dict_also_come_as_running_totals(statement, add):
    problem = LIST[0], "1 <= n <= 1000;0 <= a <= 1e9"
    made = attacks(f"seen = {{}}; {statement}", problem, "python")
    keys, steps = ([*map(int, own.text.split()[1:])] for own in made)
    assert list(accumulate(steps, add)) == sorted(keys)


def test_an_attack_that_slows_a_solution_grows_before_the_others_are_tried():
    description = parse_description(Passage("n\na[n]"), Passage("1 <= n <= 3e5\n1 <= a <= 1e9"))
    generator = RatedGenerator(description, Trust.SURE)
    first, second, third, *_ = new = [*recipes(generator, {"a": Code("pivot")}, Random(1))]
    waiting, order = Waiting(new), []
    while waiting:
        order.append(recipe := waiting.pop())
        waiting.note(recipe, recipe.size * (9 if recipe.fill is second.fill else 1))
    fills = [first.fill, second.fill, second.fill, third.fill]
    assert [own.fill for own in order[:4]] == fills and order[2].size == 200_000
    assert len(order) == 3 * len(new) and order[-1].size == 300_000


def test_a_source_with_no_sign_gets_no_attack():
    assert not any(
        attack.is_suggested_by(Code("print(max(map(int, input().split())))", "python"))
        for attack in ATTACKS
    )


@pytest.mark.parametrize("rule", ["a <= 500", "distinct(a)", "a % 2 = 0"])
def test_an_attack_that_the_constraints_forbid_is_not_made(rule):
    assert list(attacks("seen = {}", LIST, "python"))
    made = attacks("seen = {}", (LIST[0], f"{LIST[1]};{rule}"), "python")
    assert not list(made)


@pytest.mark.parametrize(("line", "is_named"), [(1, True), (90, False)])
def test_a_quicksort_is_not_blamed_for_time_that_is_spent_elsewhere(
    tmp_path, monkeypatch, line, is_named
):
    source = "def quicksort(a): pass" + "\n" * 89 + "insert_into_tree(a)"
    (file := tmp_path / "a.py").write_text(source)
    monkeypatch.setattr(blame, "_cause", lambda *_: Cause("the name", "the cure"))
    failing = answer_to(next(attacks(source, LIST)), "", Verdict.TLE)
    named = blame.with_cause(None, failing, failing.symptoms[0], [BusyLine(str(file), line, "", 1)])
    assert bool(named.input.cure) == named.input.shape.startswith("the name") == is_named


def test_keys_may_be_bounded_by_another_value():
    problem = "n k;a[n]", "1 <= n <= 1000;1 <= k <= 1e9;1 <= a <= k"
    assert [name_of(own) for own in attacks("seen = {}", problem, "python")] == [
        "collisions in a dict"
    ]


@pytest.mark.parametrize("pattern", ["[A-Z][a-z]{1,2000}", "[1-9][0-9]{1,2000}", "(ab|c){1,999}"])
def test_an_attack_keeps_to_the_pattern_of_a_word(pattern):
    problem = "s;t", f"s, t matches {pattern}"
    description = parse_description(*(Passage(text.replace(";", "\n")) for text in problem))
    code = Code(fixture("attacks/matches.py"), "")
    suggested = list(recipes(RatedGenerator(description, Trust.SURE), {"a": code}, Random(1)))
    made = filter(None, (recipe.make() for recipe in suggested))
    assert suggested and not any(objection(description, own.text) for own in made)

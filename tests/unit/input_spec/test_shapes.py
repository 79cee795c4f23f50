"""Shapes: each is valid, can be made at any size, and is what its name says."""

from collections import Counter
from random import Random

import pytest

from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.shapes.making import ShapeMaker
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage

LIST = "n\na[n]", "1 <= n <= 10^5\n1 <= a <= 10^9"
PERMUTATION = "n\np[n]", "1 <= n <= 10^5\npermutation(p)"
TREE = "n\nn-1 lines: u v", "2 <= n <= 10^5\n1 <= u, v <= n\ntree(u, v)"
PARENTS = "n\np[n]", "1 <= n <= 10^5\n1 <= p <= i"
GRAPH = "n m\nm lines: u v", "2 <= n <= 900\n1 <= m <= 10^5\n1 <= u, v <= n\nsimple(u, v)"
PAIRS = "n\nn lines: u v", "1 <= n <= 10^5\n1 <= u, v <= n"
WORD = "s", "s matches [a-z]+\nlen(s) <= 10^6"
GRID = "h w\nh lines: row", "1 <= h <= 1000\n1 <= w <= 10\nrow matches [.#]{w}"
QUERIES = "n q\nq lines: 1 x | 2 l r", "1 <= n, q <= 10^5\n1 <= x <= n\n1 <= l <= r <= n"
TESTS = "t\nt tests:\n  n\n  a[n]", "1 <= t <= 10^4\n1 <= n <= 10^5\n0 <= a <= 9\nsum(n) <= 3*10^5"
NUMBERS = "a b", "1 <= a <= b <= 10^18"


def maker(input_format, constraints):
    return ShapeMaker(
        InputGenerator(parse_description(Passage(input_format), Passage(constraints)))
    )


def rows(text):
    return [line.split() for line in text.decode().splitlines()]


def degrees(lines):
    return Counter(vertex for line in lines[1:] for vertex in line).values()


@pytest.mark.parametrize(
    "described", [LIST, PERMUTATION, TREE, PARENTS, GRAPH, WORD, GRID, QUERIES, TESTS, NUMBERS]
)
def test_shapes_are_valid_and_can_be_made_again(described):
    own, random = maker(*described), Random(1)
    shapes = list(own.traits.usual(1))
    shapes += [own.traits.varied(*random.choices(shapes, k=2), random) for _ in range(15)]
    for shape in shapes:
        made = own.make(shape, size := random.choice((1, 2, 30)))
        assert made and not objection(own.generator.description, made.text), shape
        assert own.make(shape, size) == made


@pytest.mark.parametrize(
    ("described", "words", "holds"),
    [
        (LIST, "n = 400; a: all equal", lambda r: len(set(r[1])) == 1),
        (LIST, "a: falling", lambda r: r[1] == sorted(r[1], key=int, reverse=True)),
        (PERMUTATION, "p: rising", lambda r: r[1] == [str(p) for p in range(1, 401)]),
        (TREE, "u v: a path", lambda r: max(degrees(r)) == 2),
        (TREE, "u v: a star", lambda r: max(degrees(r)) == 399),
        (PARENTS, "p: at the upper bound", lambda r: r[1] == [str(p) for p in range(1, 401)]),
        (GRAPH, "u v: a clique", lambda r: len(degrees(r)) == 29),
        (PAIRS, "u: all equal; v: consecutive", lambda r: max(degrees(r)) > 399),
        (WORD, "len(s) = 400; s: one letter", lambda r: r == [["a" * 400]]),
        (GRID, "starting from '#'", lambda r: len({row[0] for row in r[1:]}) == 1),
        (QUERIES, "only kind 2", lambda r: {row[0] for row in r[1:]} == {"2"}),
        (QUERIES, "first kind 1", lambda r: [row[0] for row in r[1:]] == ["1"] * 200 + ["2"] * 200),
        (TESTS, "many small tests", lambda r: r[0] == ["400"]),
    ],
)
def test_a_shape_is_what_its_name_says(described, words, holds):
    own = maker(*described)
    made = (own.make(shape, 400) for shape in own.traits.usual(1))
    assert holds(rows(next(one for one in made if words in one.name).text))


@pytest.mark.parametrize(
    ("described", "largest"),
    [
        (LIST, 10**5),
        (GRID, 10**4),
        (TESTS, 3 * 10**5),
        (NUMBERS, 1),
        (("n m\nm lines: u v", "1 <= n <= 100\n0 <= m <= n(n-1)/2\n1 <= u, v <= n"), 4950),
        (("h w\na[h][w]", "1 <= h, w <= 10^5\nh * w <= 2*10^5\n0 <= a <= 1"), 2 * 10**5),
    ],
)
def test_the_largest_size(described, largest):
    extent = maker(*described).extent
    assert (extent.largest, extent.is_bounded) == (largest, True)


def test_unequal_counts_both_reach_their_bounds():
    own = maker(*GRID)
    made = own.make(next(own.traits.usual(1)), own.extent.largest)
    assert (rows(made.text)[0], made.size) == (["1000", "10"], 10**4)


def test_a_count_with_no_bound_is_noticed():
    assert not maker("n\na[n]", "1 <= n\n0 <= a <= 9").extent.is_bounded

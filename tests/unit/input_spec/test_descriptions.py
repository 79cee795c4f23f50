"""The language of `input_format` and `constraints`, and the inputs that are made from it."""

import re
from contextlib import suppress
from itertools import islice, pairwise
from math import isqrt
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.errors import JudgeError, Place
from judge.input_spec.generate.generator import FULL_SIZE, InputGenerator
from judge.input_spec.generate.input_edits import mutated
from judge.input_spec.generate.style import PLAIN
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.format_tree import write
from judge.input_spec.language.notation import Passage
from judge.input_spec.shrink.described import failing_tests, shrink_described


def described(input_format, constraints):
    texts = (text.replace(";", "\n") for text in (input_format, constraints))
    places = Place(Path("a.yaml"), 2), Place(Path("a.yaml"), 20)
    return parse_description(*map(Passage, texts, places))


def rows(text):
    return [[int(word) for word in line.split()] for line in text.decode().split("\n")[:-1]]


def is_connected(n, edges):
    seen = {1}
    for _ in range(n):
        seen |= {end for edge in edges if seen & {*edge[:2]} for end in edge[:2]}
    return seen == set(range(1, n + 1))


def trees(text):
    lines = text.decode().split("\n")
    total = 0
    for _ in range(int(lines.pop(0))):
        (n, m), a, *edges = rows("\n".join([*lines[: 2 + int(lines[0].split()[1])], ""]).encode())
        assert m == n - 1 >= 1 and len(a) == n and max(map(abs, a)) <= 10**9
        assert is_connected(n, edges) and re.fullmatch(f"[a-z]{{{n}}}", lines[2 + m])
        total, lines = total + n, lines[3 + m :]
    return lines == [""] and total <= 30


def graph(text):
    (n, m), *edges = rows(text)
    is_simple = len({(u, v) for u, v, _ in edges}) == m == len(edges)
    return is_simple and all(u < v and 0 <= w <= 9 for u, v, w in edges) and is_connected(n, edges)


def queries(text):
    (n, q), a, *asked = rows(text)
    is_right = [1 <= x <= n and (x <= y <= n if kind == 2 else kind == 1) for kind, x, y in asked]
    return a == sorted(set(a)) and len(a) == n and is_right == [True] * q


def permutations(text):
    *lines, end = rows(text)
    pairs = zip(lines[::2], lines[1::2], strict=True)
    return end == [0] and all(sorted(p) == list(range(1, n + 1)) for (n,), p in pairs)


def grid(text):
    h, w, *cells = text.split()
    return (
        int(h) * int(w) <= 40 and [len(row) for row in cells] == [int(w)] * int(h) and b"#" in text
    )


def shares(text):
    (n, s), a, (k,) = rows(text)
    return len(a) == n and sum(a) == s and 0 <= min(a) <= max(a) <= k


def parents(text):
    (n,), p = rows(text)
    return len(p) == n - 1 and all(1 <= parent <= at for at, parent in enumerate(p, 1))


def menu(text):
    lines = text.decode().split("\n")[:-1]
    pattern = r"(0\.[0-9]{2}|1\.00) (hot|cold) [a-z]([a-z ]{0,8}[a-z])?"
    return all(re.fullmatch(pattern, line) for line in lines) and 1 <= len(lines) <= 5


def derangement(text):
    (n,), p = rows(text)
    return sorted(p) == list(range(1, n + 1)) and all(at != to for at, to in enumerate(p, 1))


def intervals(text):
    (_, p), *spans = rows(text)
    is_prime = p > 1 and all(p % d for d in range(2, isqrt(p) + 1))
    return (
        is_prime and all(a <= b for a, b in spans) and all(a[1] < b[0] for a, b in pairwise(spans))
    )


def maze(text):
    _, _, r, c, y, x, *cells = text.decode().split()
    is_free = cells[int(r) - 1][int(c) - 1] == "." and cells[0][0] != "#"
    return is_free and (r, c) != (y, x) and text.count(b"S") == 1


def requests(text):
    _, a, *asked = rows(text)
    return a.count(0) == 1 and [3] in asked and all(len(one) == 4 - one[0] for one in asked)


def ordering(text):
    _, *edges = rows(text)
    left = set(map(tuple, edges))
    is_simple = len(left) == len(edges)
    for _ in edges:
        left = {(u, v) for u, v in left if any(end == u for _, end in left)}
    return is_simple and not left


def distances(text):
    _, *a, brackets = text.decode().split("\n")[:-1]
    a = [tuple(row.split()) for row in a]
    while "()" in brackets:
        brackets = brackets.replace("()", "")
    return (
        a == list(zip(*a, strict=True))
        and all(row[at] == "0" for at, row in enumerate(a))
        and not brackets
    )


# Each comes with a validator that shares no code with the judge.
EXAMPLES = {
    trees: (
        "t;t tests:;  n m;  a[n];  m lines: u v;  s",
        "1 <= t <= 10^4;2 ≤ n ≤ 2·10^5;m = n - 1;-1e9 <= a <= 1e9;1 <= u, v <= n;tree(u, v);s matches [a-z]{n};sum(n) <= 30",
    ),
    graph: ("n m;m lines: u v w", "2<=n<=50;1<=m<=99;1<=u<v<=n;0<=w<=9;simple(u,v);connected(u,v)"),
    queries: (
        "n q;a_1 a_2 ... a_n;q lines: 1 i x;| 2 l r",
        r"$1 \le n, q \le 200,000$;|a_i| ≤ 10⁹ (1 ≤ i ≤ n);sorted(a);distinct(a);1<=i<=n;|x|<=5;1<=l<=r<=n",
    ),
    permutations: ("tests until 0:;  n;  p[n]", "1 <= n <= 100;permutation(p)"),
    grid: ("h w;h lines: s", '1<=h,w<=30;h*w<=40;s matches [.#]{w};sum(count(s, "#")) >= 1'),
    shares: ("n s;a[n];k", "1 <= n <= 9;1 <= s <= 99;0 <= a <= k <= 99;sum(a) = s"),
    parents: ("n;p[n-1]", "2 <= n <= 99;1 <= p <= i"),
    derangement: ("n;p[n]", "2 <= n <= 10^5;permutation(p);p[i] != i"),
    intervals: ("n p;n lines: l r", "1<=n<=1e5;2<=p<=1e9;prime(p);1<=l<=r<=1e9;r[i] < l[i+1]"),
    maze: (
        "h w;r c y x;h lines: row",
        '2<=h,w<=999;1<=r,y<=h;1<=c,x<=w;(r, c) != (y, x);row matches [.#S]{w};row[r][c] = ".";row[1][1] != "#";sum(count(row, "S")) = 1',
    ),
    requests: (
        "n q;a[n];q lines: 1 l r | 2 x | 3",
        '1<=n,q<=1e4;0<=a,l,r,x<=5;count(a = 0) = 1;count("3") >= 1',
    ),
    ordering: ("n m;m lines: u v", "2<=n<=20;1<=m<=99;1<=u,v<=n;acyclic(u, v);distinct(u, v)"),
    distances: (
        "n;a[n][n];s",
        "1<=n<=60;0<=a<=9;symmetric(a);a[i][i] = 0;s matches [()]{2n};balanced(s)",
    ),
    menu: (
        "k lines until end: price heat dish",
        "1<=k<=5;0<=price<=1;price has 2 decimals;heat in {hot, cold};dish matches [a-z]([a-z ]*[a-z])?;len(dish) <= 10",
    ),
}


@pytest.mark.parametrize("is_valid", EXAMPLES)
@settings(max_examples=5)
@given(seed=st.integers(0, 10**6))
def test_all_that_is_generated_changed_or_shrunk_is_valid(is_valid, seed):
    description, random = described(*EXAMPLES[is_valid]), Random(seed)
    generator = InputGenerator(description)
    made = [generator.random(random, size, size > 9) for size in (1, 3, 9, 40)]
    made += [mutated(generator, one, random) for one in made if one]
    texts = [write(description.format_tree, one) for one in made if one]
    assert len(texts) > 2

    def fails(text):
        texts.append(text)
        if len(texts) > 60:
            raise TimeoutError
        return random.random() < 0.1

    with suppress(TimeoutError):
        assert shrink_described(generator, max(texts, key=len), fails)
    assert [text for text in texts if not is_valid(text) or objection(description, text)] == []


@pytest.mark.parametrize("is_valid", EXAMPLES)
def test_the_smallest_inputs_are_valid(is_valid):
    generator = InputGenerator(described(*EXAMPLES[is_valid]))
    texts = [
        write(generator.description.format_tree, one) for one in islice(generator.smallest(), 20)
    ]
    assert len(texts) == 20 and all(map(is_valid, texts))


@pytest.mark.parametrize("is_valid", [derangement, intervals, maze, requests, distances])
def test_a_large_input_needs_no_luck(is_valid):
    generator = InputGenerator(described(*EXAMPLES[is_valid]))
    text = write(
        generator.description.format_tree,
        generator.attempt(generator.style(Random(1), 2000, True, PLAIN)),
    )
    assert len(text) > 2000 and is_valid(text)


def test_a_small_space_is_listed_whole_and_in_order():
    generator = InputGenerator(described("n;a[n]", "1 <= n <= 3;0 <= a <= 2"))
    texts = [write(generator.description.format_tree, one) for one in generator.smallest()]
    assert texts[0] == b"1\n0\n" and len(set(texts)) == len(texts) == 3 + 9 + 27


def test_inputs_have_the_shapes_that_break_solutions():
    description = described("n;a[n];n-1 lines: u v", "2<=n<=50;-99<=a<=99;1<=u,v<=n;tree(u,v)")
    generator, random, seen = InputGenerator(description), Random(1), set()
    for _ in range(150):
        (n,), a, *edges = rows(
            write(description.format_tree, generator.random(random, FULL_SIZE, True))
        )
        degree = max(sum(edges, []).count(vertex) for vertex in range(1, n + 1))  # noqa: RUF017
        shapes = {"path": degree == 2, "star": degree == n - 1, "equal": len(set(a)) == 1}
        shapes |= {"top": set(a) == {99}, "sorted": a == sorted(a) and len(set(a)) > 9}
        seen |= {shape for shape, has_it in shapes.items() if has_it and n == 50}
    assert seen == {"path", "star", "equal", "top", "sorted"}


@pytest.mark.parametrize(
    ("example", "start"),
    [
        (("n;a[n]", "1<=n<=999;0<=a<=9"), "400\n"),
        (("h w;a[h][w]", "1<=h,w<=99;0<=a<=9"), "20 20\n"),
        (("n", "1<=n<=1e9"), "400\n"),
    ],
)
def test_a_size_counts_the_values(example, start):
    generator = InputGenerator(described(*example))
    values = generator.random(Random(1), 400, is_full=True, spreads=PLAIN)
    assert write(generator.description.format_tree, values).decode().startswith(start)


def test_a_tree_shrinks_to_the_star_that_matters():
    description = described("n;n-1 lines: u v", "2 <= n <= 99;1 <= u, v <= n;tree(u, v)")
    edges = [(vertex - 1, vertex) for vertex in range(2, 31)] + [
        (15, leaf) for leaf in range(31, 43)
    ]
    best = [("42\n" + "".join(f"{u} {v}\n" for u, v in edges)).encode()]

    def fails(text):
        ends = text.split()[1:]
        best.extend([text] if max(map(ends.count, ends)) >= 14 else [])
        return best[-1] == text

    shrink_described(InputGenerator(description), best[0], fails)
    assert best[-1].startswith(b"15\n")


@pytest.mark.parametrize(
    ("example", "text", "message"),
    [
        (
            trees,
            "1\n2 1\n5 6000000000\n1 2\nab",
            "line 3: a[2] = 6000000000, which breaks `-1e9 <= a <= 1e9`",
        ),
        (trees, "1\n3 2\n5 6 7\n1 2\n2 1\nabc", "line 5: the edge 2 1 closes a cycle"),
        (trees, "1\n2 1\n5\n", "line 3: `a` needs 2 words, but has 1"),
        (trees, "1\n2 1\n5 6\n1 2\nabc", "line 5: s = `abc` breaks `s matches [a-z]{n}`"),
        (trees, "2\n2 1\n5 6\n1 2\nab", "line 6: the input ends too soon"),
        (trees, "1\n2 1\n5 6\n1 2\nab\n0", "line 6: the input should have ended"),
        (trees, "1\n2 1\n5 06\n1 2\nab", "line 3: a = `06` is not an integer"),
        (trees, "16\n" + "2 1\n5 6\n1 2\nab\n" * 16, "32, which breaks `sum(n) <= 30`"),
        (graph, "4 2\n1 2 0\n3 4 0", "2 separate parts, which breaks `connected(u,v)`"),
        (graph, "2 2\n1 2 0\n1 2 0", "line 3: 1 2 occurs twice"),
        (graph, "30 29\n" + "".join(f"1 {v} {v // 3}\n" for v in range(2, 31)), "line 30: w = 10"),
        (queries, "2 1\n2 1\n1 1 1", "line 2: 1 comes after 2"),
        (queries, "2 2\n1 2\n1 1 1\n2 2 1", "line 4: l = 2 and r = 1"),
        (queries, "1 1\n1\n3 1 1", "line 3: it is none of the kinds"),
        (permutations, "2\n1 3\n0", "line 2: 3 is not from 1 to 2"),
        (permutations, "1\n1", "line 3: the input ends without the line `0`"),
        (derangement, "3\n2 1 3", "line 2: p[3] = 3"),
        (intervals, "2 7\n1 4\n4 5", "line 3: l = 4 and an earlier r = 4"),
        (intervals, "1 561\n1 4", "p = 561, which breaks `prime(p)`"),
        (maze, "2 2\n1 2 1 1\n.#\nS.", 'breaks `row[r][c] = "."`'),
        (maze, "2 2\n1 1 1 1\n.#\nS.", "breaks `(r, c) != (y, x)`"),
        (requests, "1 1\n0\n2 5", 'gives 0, which breaks `count("3") >= 1`'),
        (ordering, "3 3\n1 2\n2 3\n3 1", "line 4: the edge 3 1 closes a cycle"),
        (distances, "2\n0 1\n2 0\n()()", "breaks `symmetric(a)`"),
        (distances, "1\n0\n)(", "breaks `balanced(s)`"),
        (menu, "0.5 hot tea", "breaks `price has 2 decimals`"),
        (menu, "0.50 warm tea", "breaks `heat in {hot, cold}`"),
    ],
)
def test_an_invalid_input_gets_its_line_and_constraint(example, text, message):
    assert message in objection(described(*EXAMPLES[example]), text.encode())


@pytest.mark.parametrize(
    "constraints",
    [
        r"($2 \leq n \leq 1\,000$, $1 \leq \ell \leq n(n-1)/2$).;$1 \le a_i \le 6$ for all $i$",
        "2 <= n <= 1,000, 1 <= l  # how many;1 =< a <= 6;l <= (n^2 - n) / 2",
        "- 2 ≤ n ≤ 10³;- 1 ≤ l, a[i];- a_i < 7 (1 ≤ i ≤ n);2l <= n*n - n",
    ],
)
def test_constraints_can_be_pasted(constraints):
    description = described(r"$n$ $\ell$;$a_1, a_2, \ldots, a_n$", constraints)
    texts = (
        b"3 3\n1 6 2",
        b"3 4\n1 6 2",
        b"3 3\n1 7 2",
        b"1000 9\n" + b"1 " * 1000,
        b"1001 9\n" + b"1 " * 1001,
    )
    assert [objection(description, text) is None for text in texts] == [
        True,
        False,
        False,
        True,
        False,
    ]


def test_a_rule_for_one_kind_of_line_does_not_bound_all_lines():
    description = described("q;q lines: 1 x | 2", "3 <= q <= 9;1 <= x <= 2;distinct(x)")
    assert objection(description, b"3\n1 1\n2\n1 2") is None


def test_line_ends_and_spare_spaces_do_not_matter():
    assert objection(described(*EXAMPLES[parents]), b"3 \r\n1  2\r\n\r\n") is None


@pytest.mark.parametrize(
    ("input_format", "constraints", "message"),
    [
        ("n;a[m]", "1<=n<=9", "a.yaml:3: in `a[m]`: `m` is not a variable"),
        ("n;n", "1<=n<=9", "`n` is used twice"),
        ("n;  a", "1<=n<=9", "nothing repeats it"),
        ("n;n lines:", "1<=n<=9", "what is repeated"),
        ("n;a b ... z", "1<=n<=9", "Write a list on one line as a[n]"),
        ("n s", "1<=n<=9", "no constraint says what `s` may be"),
        (
            "size",
            "1<=size<=9;1 <= sise",
            "a.yaml:21: in `1 <= sise`: `sise` is not a variable that is known here\nDid you mean 'size'?",
        ),
        ("n", "5 <= n;n <= 3", "no value of `n` satisfies this and `5 <= n`"),
        ("n", "1 <= n <= 250,500", "numbers without commas"),
        ("n;a[n]", "1<=n<=9;a_i != a_j", "Write distinct(a)"),
        ("n;a[n]", "1<=n<=9;a[i] < a[2*i]", "must be like `i`"),
        ("n;a[n][n]", "1<=n<=9;a[i][j] < a[i+1][j]", "have neighbours"),
        ("n;a[n][n]", "1<=n<=9;a[i][j] != i", "cannot be both"),
        ("n;a[n]", "1<=n<=9;a[1][2] = 0", "`a` is not a grid"),
        ("n;n lines: 1 x | 2 y", "1<=n,x,y<=9;x[i] < x[i+1]", "only some kinds"),
        ("n;n lines: 1 x | 2 y", '1<=n,x,y<=9;count("3") > 0', "no line has a kind"),
        ("n;a[n]", "1<=n<=9;unique(a)", "`unique` is not a property"),
        ("n m;a[n];b[m]", "1<=n,m<=9;a<b", "different lists"),
        ("n;n lines: u v", "1<=n<=9;u != v;tree(u, v)", "which vertices"),
        ("s", "s matches [a-z", "cannot be used"),
        ("s", "s matches a+;s < 5", "compares a word with a number"),
        ("n", "n <= 9^9^9", "too large"),
        ("n", "n <= __import__('os')", "is not a variable"),
    ],
)
def test_a_bad_description_gets_its_line_and_cause(input_format, constraints, message):
    with pytest.raises(JudgeError) as raised:
        described(input_format, constraints)
    assert message in str(raised.value) and raised.value.place.line


def test_constraints_that_nothing_satisfies_are_named():
    description = described("n;a[n]", "5 <= n <= 9;1 <= a <= 3;sum(a) = 4")
    with pytest.raises(JudgeError, match=r"a\.yaml:22: in `sum\(a\) = 4`: the judge finds no"):
        InputGenerator(description).check_satisfiable()


WORDS = "n m a s u v i lines tests until end sum len min count in or matches has decimals"
SIGNS = r"""0 1 9 1e9 0.5 - + * / % ^ ( ) [ ] { } | _ , : ; <= < = != "x" " \ ... ? ≤ ²"""
PIECES = f"{WORDS} {SIGNS} distinct sorted tree permutation prime acyclic [a-z] a[n] a[] [i+1] [1] [i]".split()


@settings(max_examples=600)
@given(st.sampled_from(list(EXAMPLES.values())), st.randoms(use_true_random=True))
def test_any_description_is_refused_with_a_place_or_works(example, random):
    texts = [re.findall(r"\w+|\W", text) for text in example]
    for words in random.choices(texts, (1, 2), k=random.randint(1, 2)):
        at = random.randrange(len(words))
        words[at : at + random.randint(0, 2)] = random.choices(PIECES, k=random.randint(1, 2))
    try:
        description = described(*map("".join, texts))
    except JudgeError as error:
        assert error.place.line
        return
    generator = InputGenerator(description)
    objection(description, b"2 1\n1 2\n1 2\nab\n")
    if values := generator.attempt(generator.style(random, 4)):
        text = write(description.format_tree, values)
        assert objection(description, text) is None, text


@pytest.mark.parametrize(
    ("needed", "found"),
    [({316}, [316]), ({0}, [0]), ({11, 316}, [11, 316]), ({0, 7, 499}, [0, 7, 499])],
)
def test_the_fewest_tests_that_fail_are_found(needed, found):
    assert failing_tests(500, needed.issubset) == found

"""The rules that a statement's sentences give, and the sentences that stay unread."""

from __future__ import annotations

import re
from random import Random

import pytest

from judge.input_spec.from_statement.fitting import untyped
from judge.input_spec.from_statement.layout import Layout, StatedInput
from judge.input_spec.from_statement.rules import with_rules
from judge.input_spec.from_statement.sentences import sentences_of
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.format_tree import write
from judge.input_spec.language.notation import Passage
from judge.model.statement import Paragraph, Section, Statement
from judge.reports.views.description import stated_lines

PAIR = "n m", "3 5\n"
LIST = "n\na[n]", "3\n1 2 3\n"
GRAPH = "n m\nm lines: u v", "4 3\n1 2\n2 3\n2 4\n"
TREE = "n\nn-1 lines: u v", "4\n1 2\n2 3\n2 4\n"
POINTS = "n\nn lines: x y", "3\n1 2\n5 3\n1 4\n"
WORD = "n\ns", "3\naba\n"
BITS = "n\ns", "3\n101\n"
GRID = "h w\nh lines: s", "2 3\n.#S\n...\n"
REAL = "p", "0.25\n"
TESTS = "t\nt tests:\n  n\n  a[n]", "2\n1\n4\n2\n5 6\n"
QUERIES = "n q\nq lines: 1 x | 2 l r", "5 2\n1 4\n2 1 3\n"
MATRIX = "n\nn lines: a[n]", "2\n0 7\n7 0\n"


def section(text: str) -> Section:
    return tuple(Paragraph(line) for line in text.split("\n") if line)


def stated(
    shape: tuple[str, str],
    constraints: str = "",
    *,
    input: str = "",
    story: str = "",
    introduces: tuple[str, ...] = (),
    first_index: int = 1,
    is_english: bool = True,
    is_flattened: bool = False,
) -> StatedInput:
    statement = Statement(
        story=section(story),
        input=section(input),
        constraints=section(constraints),
        is_english=is_english,
        is_flattened=is_flattened,
    )
    sentences = sentences_of(statement)
    names = {name: name for name in untyped(shape[0]).variables}
    first = [own for own in sentences if own.section == "input"][:1]
    layout = Layout(
        shape[0],
        "",
        names,
        introduced=dict.fromkeys(first if introduces else (), introduces),
        first_index=dict.fromkeys(names, first_index),
    )
    found = with_rules(layout, statement, sentences, [shape[1].encode()], SourceHints())
    assert found
    assert objection(found.description, shape[1].encode()) is None
    return found


def told(found: StatedInput) -> str:
    return "; ".join(rule.text for rule in found.rules if rule.words)


def doubted(found: StatedInput) -> list[str]:
    return [unread.words for unread in found.unread if unread.words]


@pytest.mark.parametrize(
    ("shape", "sentence", "rules"),
    [
        (PAIR, r"$1 \le n, m \leq 2 \cdot 10^{5}$", "1 <= n, m <= 2*10^5"),
        (
            PAIR,
            r"$1 \le n \le 100\,000, 2 \le m \le 131,072$",
            "1 <= n <= 100000; 2 <= m <= 131072",
        ),
        (PAIR, r"$1$ $≤$ $n$ $≤$ $7$ $000$", "1 <= n <= 7000"),
        (PAIR, "1 ≦ n < m ≦ 3×10⁴", "1 <= n < m <= 3*10^4"),
        (PAIR, r"$nm \le 50$", "n*m <= 50"),
        (PAIR, r"$n \le \min(9, \frac{m(m-1)}{2})$", "n <= min(9, ((m*(m-1))/2))"),
        (PAIR, r"$n \le \binom{m}{2}$", "n <= (m*(m-1)/2)"),
        (PAIR, r"$n \in \{1, 3\}$", "n in {1, 3}"),
        (PAIR, r"$n \in \{1, 2, \ldots, m\}$", "1 <= n <= m"),
        (PAIR, r"$1 \le n \ne m \le 9$", "1 <= n, m <= 9; n != m"),
        (PAIR, r"$n = -1$ or $2 \le n \le m$", "n = -1 or 2 <= n <= m"),
        (PAIR, r"If $n = 1$, then $m \le 2$.", "n != 1 or m <= 2"),
        (PAIR, r"$\gcd(n, m) = 1$", "gcd(n, m) = 1"),
        (LIST, r"$|a_i| \le 9 \quad (1 \le i \le n)$", "|a| <= 9"),
        (LIST, r"$0 \le a_i \le 9$ for each $i = 1, 2, \dots, n$", "0 <= a <= 9"),
        (LIST, r"$a_i \ne a_j (i \ne j)$", "distinct(a)"),
        (LIST, r"$i \ne j \Rightarrow a_i \ne a_j$", "distinct(a)"),
        (LIST, r"$0 < a_1 < a_2 < \cdots < a_n \le 9$", "0 < a <= 9; sorted(a); distinct(a)"),
        (LIST, r"$a_i \le a_{i+1}$", "sorted(a)"),
        (LIST, r"$a_{i+1} - a_i \le 4$", "a[i+1]-a[i] <= 4"),
        (LIST, r"$a_1 + \dots + a_n \le 9$", "sum(a) <= 9"),
        (LIST, r"$\sum_{i=1}^{n} a_i \le 9$", "sum(a) <= 9"),
        (LIST, r"$a_1 = 1$, $a_n \ne 0$", "a[1] = 1; a[n] != 0"),
        (MATRIX, r"$a_{i,i} = 0$", "a[i][i] = 0"),
        (MATRIX, r"$a_{i,j} = a_{j,i}$", "symmetric(a)"),
        (GRAPH, r"$(u_i, v_i) \neq (u_j, v_j)$ if $i \neq j$", "distinct(u, v)"),
        (BITS, r"$|s| = n$", "|s| = n"),
        (PAIR, "$n$ and $m$ are integers between $1$ and $9$ (inclusive).", "1 <= n, m <= 9"),
        (PAIR, "$n + m$ does not exceed 1,000.", "n+m <= 1000"),
        (PAIR, "You may assume that $n$ is less than 100.", "n < 100"),
        (PAIR, r"$n \le 1000 (= 10^3)$", "n <= 1000"),
        (PAIR, r"$(n, m) \ne (0, 0)$", "n != 0 or m != 0"),
        (BITS, "$s$ is a string with no leading zeros.", 's[1] != "0"'),
        (
            WORD,
            "$s$ consists of small letters (a to z), and its length is at most $9$.",
            "s matches [a-z]+; len(s) <= 9",
        ),
        (WORD, "$s$ only consists of characters from `a`-`z`.", "s matches [a-z]+"),
        (PAIR, "$n$ is odd.", "n % 2 = 1"),
        (PAIR, "$n$ or $m$ is odd.", "n % 2 = 1 or m % 2 = 1"),
        (PAIR, "$m$ is a prime number.", "prime(m)"),
        (PAIR, "$n$ and $m$ are different.", "n != m"),
        (PAIR, "$n$ is either $3$ or $4$.", "n in {3, 4}"),
        (PAIR, "All values in the input are integers.", ""),
        (LIST, r"$a_1, \ldots, a_n$ are pairwise distinct.", "distinct(a)"),
        (LIST, r"$a$ is a permutation of $(1, 2, \ldots, n)$.", "1 <= a <= n; permutation(a)"),
        (LIST, "$a$ is sorted in non-decreasing order.", "sorted(a)"),
        (POINTS, "The pairs $(x_i, y_i)$ are all different.", "distinct(x, y)"),
        (POINTS, "No two wells are at the same position.", "distinct(x, y)"),
        (
            WORD,
            "$s$ is a string of length $n$ made up of lower-case letters.",
            "s matches [a-z]+; len(s) = n",
        ),
        (WORD, "Every character of $s$ is `a` or `b`.", "s matches [ab]+"),
        (WORD, "The length of $s$ is at most $50$.", "len(s) <= 50"),
        (BITS, "$s$ consists of `0` and `1`.", "s matches [01]+"),
        (GRID, "$s_{i,j}$ is one of `.`, `#` or `S`.", "s matches [#.S]+"),
        (GRID, "There is exactly one `S` in the grid.", 'sum(count(s, "S")) = 1'),
        (REAL, "$p$ has at most $4$ digits after the decimal point.", "p has up to 4 decimals"),
        (TESTS, "The sum of $n$ over all test cases is at most $500$.", "sum(n) <= 500"),
        (QUERIES, "There is at least one query of type $2$.", 'count("2") >= 1'),
    ],
)
def test_a_constraint_is_read_whole(shape: tuple[str, str], sentence: str, rules: str) -> None:
    found = stated(shape, sentence)
    assert (told(found), doubted(found)) == (rules, [])


@pytest.mark.parametrize(
    ("shape", "sentence", "rules"),
    [
        (GRAPH, "The graph is simple and connected.", "simple(u, v); connected(u, v)"),
        (GRAPH, "There are no self-loops.", "u != v"),
        (GRAPH, "The graph has neither loops nor parallel edges.", "simple(u, v)"),
        (GRAPH, "There are no parallel edges.", "distinct_edges(u, v)"),
        (GRAPH, "Every town can be reached from any other town.", "connected(u, v)"),
        (TREE, "The edges form a tree.", "tree(u, v)"),
    ],
)
def test_a_graph_is_read(shape: tuple[str, str], sentence: str, rules: str) -> None:
    found = stated(shape, f"$1 \\le u, v \\le n$\n{sentence}")
    assert (told(found), doubted(found)) == (f"1 <= u, v <= n; {rules}", [])


@pytest.mark.parametrize(
    ("shape", "sentence", "introduces", "rules"),
    [
        (LIST, "The next line has $n$ integers between 1 and 50.", "a", "1 <= a <= 50"),
        (
            LIST,
            "Then comes a permutation of the numbers from 1 to $n$.",
            "a",
            "1 <= a <= n; permutation(a)",
        ),
        (
            WORD,
            "Then comes a string $s$, which consists of the letters a-z.",
            "s",
            "s matches [a-z]+",
        ),
        (
            GRID,
            "Each row is a string of $w$ characters from the set `.#S`.",
            "s",
            "s matches [#.S]+; len(s) = w",
        ),
        (
            WORD,
            "Then comes $s$, where `a`, `b` and `c` stand for colours.",
            "s",
            "s matches [abc]+",
        ),
        (POINTS, "Each line has $x$ and $y$. All points are distinct.", "xy", "distinct(x, y)"),
        (
            GRAPH,
            r"Each line has two different towns $1 \le u, v \le n$.",
            "uv",
            "1 <= u, v <= n; u != v",
        ),
        (PAIR, "One line has $n$ and $m$, the number of different cups.", "nm", ""),
        (LIST, "A line has $n$ numbers. They form a permutation.", "a", "permutation(a)"),
        (LIST, "Then come $n$ distinct positive integers.", "a", "distinct(a); 0 < a"),
        (LIST, "A line has $n$ heights. Each height is at most 70.", "a", "a <= 70"),
        (LIST, "A line has $n$ numbers, where $a_i = 0$ means an empty seat.", "a", ""),
        (LIST, "A line has $n$ numbers. They are not necessarily distinct.", "a", ""),
        (
            PAIR,
            r"One line has positive integers $n \le 9$ and $m$, the number of cups.",
            "nm",
            "n <= 9; 0 < n, m",
        ),
        (
            WORD,
            "Then comes a word of at most 20 lowercase letters.",
            "s",
            "s matches [a-z]+; len(s) <= 20",
        ),
        (WORD, "Then comes a word $s$ of at most 20 letters.", "s", "len(s) <= 20"),
        (POINTS, "Each line has $y$, the id of a cow. No id appears twice.", "xy", "distinct(y)"),
        (
            GRID,
            "Then come the rows. A `.` means grass, `#` a wall and `S` a seat.",
            "s",
            "s matches [#.S]+",
        ),
    ],
)
def test_prose_is_read(shape: tuple[str, str], sentence: str, introduces: str, rules: str) -> None:
    found = stated(shape, input=sentence, introduces=tuple(introduces))
    assert (told(found), doubted(found)) == (rules, [])


@pytest.mark.parametrize(
    ("shape", "sentence", "introduces", "rules"),
    [
        (
            PAIR,
            "The first line contains two integers n and m (1≤n≤2⋅105, 0≤m≤109) — the sizes.",
            "nm",
            "1 <= n <= 2*10^5; 0 <= m <= 10^9",
        ),
        (
            LIST,
            "The second line contains n integers a1,a2,…,an (-109≤ai≤109).",
            "a",
            "-10^9 <= a <= 10^9",
        ),
        (
            LIST,
            "The second line contains n integers (1≤a1<a2<⋯<an≤n).",
            "a",
            "1 <= a <= n; sorted(a); distinct(a)",
        ),
        (LIST, "It is guaranteed that ai≤ai+1.", "", "sorted(a)"),
        (LIST, "All ai are distinct.", "", "distinct(a)"),
        (
            TESTS,
            "It is guaranteed that the sum of n over all test cases does not exceed 2⋅105.",
            "",
            "sum(n) <= 2*10^5",
        ),
        (
            TREE,
            "Each of the next n-1 lines contains two integers ui and vi (1≤ui,vi≤n; ui≠vi), an edge of the tree.",
            "uv",
            "1 <= u, v <= n; u != v; tree(u, v)",
        ),
        (
            WORD,
            "The second line contains a string s of length n, consisting of lowercase Latin letters.",
            "s",
            "s matches [a-z]+; len(s) = n",
        ),
        (
            BITS,
            "The second line contains a binary string s of length n.",
            "s",
            "s matches [01]+; len(s) = n",
        ),
    ],
)
def test_copied_text_is_read(
    shape: tuple[str, str], sentence: str, introduces: str, rules: str
) -> None:
    found = stated(shape, input=sentence, introduces=tuple(introduces), is_flattened=True)
    assert (told(found), doubted(found)) == (rules, [])


@pytest.mark.parametrize(
    ("shape", "sentence"),
    [
        (PAIR, "The answer is at most $100$."),
        (PAIR, "$n$ or $m$ is a square."),
        (PAIR, r"If the game is fair, $n \le 4$."),
        (PAIR, "$n$ is not even."),
        (PAIR, "$m$ is a Fibonacci number."),
        (PAIR, r"$m \le \sqrt{n} + 9$"),
        (PAIR, r"$n \equiv 1 \pmod 2$"),
        (LIST, "The number of distinct values is at most $5$."),
        (LIST, "The product of $a_i$ is at most $50$."),
        (LIST, "At least one of $a_i$ is odd."),
        (LIST, "Some $a_i$ is positive."),
        (LIST, "No two adjacent values are equal."),
        (LIST, "The sum of the two largest values is at most $9$."),
        (POINTS, r"$x_i \ne y_j$"),
        (POINTS, "No three points lie on one line."),
        (POINTS, "The points form a convex polygon."),
        (GRAPH, "The graph is bipartite."),
        (GRAPH, "The graph is strongly connected."),
        (GRAPH, "Each vertex has at most $3$ neighbours."),
        (WORD, "$s$ is a palindrome."),
        (WORD, "The last line has a palindromic word $s$."),
        (GRAPH, "One can get from any town to any other with at most two rides."),
    ],
)
@pytest.mark.parametrize("place", ["constraints", "input"])
def test_a_rule_that_cannot_be_written_is_unread(
    shape: tuple[str, str], sentence: str, place: str
) -> None:
    found = stated(shape, sentence) if place == "constraints" else stated(shape, input=sentence)
    assert doubted(found) == [sentence]


def test_a_rule_that_a_sample_breaks_is_dropped_but_its_other_half_stays() -> None:
    found = stated(PAIR, r"$1 \le n \le 2$")
    assert told(found) == "1 <= n"
    assert found.unread[0].cause == "a sample breaks `1 <= n <= 2`"


def test_a_position_counts_from_the_first_index() -> None:
    shape = "n\np[n]", "3\n0 0 2\n"
    assert told(stated(shape, r"$0 \le p_i \le i$", first_index=0)) == "0 <= p <= i-1"
    assert told(stated(shape, r"$p_0 = 0$, $p_{n-1} = 2$", first_index=0)) == "p[1] = 0; p[n] = 2"


def test_a_length_may_have_a_name_that_is_not_in_the_input() -> None:
    found = stated(("s", "ab\n"), "$|s| = N$\n$1 \\le N \\le 9$\n$s$ consists of `a` and `b`.")
    assert (told(found), found.unread) == ("1 <= len(s) <= 9; s matches [ab]+", ())


def test_a_missing_bound_is_unread_and_comes_from_the_samples() -> None:
    found = stated(PAIR, r"$1 \le n \le 9$")
    assert [(unread.words, "`m`" in unread.cause) for unread in found.unread] == [("", True)]
    assert objection(found.description, b"3 1000000\n")


def test_another_language_gives_its_formulas_and_hints() -> None:
    prose = r"Es folgen $n$ verschiedene Zahlen $a_i$ ($0{,}5 \le a_i \le 9$)."
    found = stated(("n\na[n]", "3\n4.5 1.5 3.0\n"), input=prose, is_english=False)
    assert (told(found), doubted(found)) == ("0.5 <= a <= 9", [prose])
    assert objection(found.description, b"2\n1.5 1.5\n")


def test_the_structure_of_the_samples_is_kept_only_if_something_is_unread() -> None:
    bounds, cycle = "$2 \\le n \\le 9$\n$1 \\le u, v \\le n$", b"3\n1 2\n2 1\n"
    assert not objection(stated(TREE, bounds).description, cycle)
    assert objection(stated(TREE, f"{bounds}\nThe plan is sound.").description, cycle)


@pytest.mark.parametrize(
    ("story", "is_unread"),
    [
        ("You may assume that the thief can escape.", True),
        ("You are given a convex polygon.", True),
        ("Given $n \\times n$ triangular matrix, find its rank.", True),
        ("Count the distinct values.", False),
        ("Given an antisymmetric matrix, find its rank.", True),
        ("Mia has a garden with an old tree.", False),
    ],
)
def test_a_story_may_promise_something(story: str, is_unread: bool) -> None:
    found = stated(POINTS, "$1 \\le n, x, y \\le 9$", story=story)
    assert doubted(found) == [story] * is_unread


def test_a_story_may_give_a_rule() -> None:
    story = "Given $n$ distinct points, find the nearest two."
    found = stated(POINTS, "$1 \\le n, x, y \\le 9$", story=story)
    assert (told(found), found.unread) == ("distinct(x, y); 1 <= n, x, y <= 9", ())


def test_any_text_gives_a_description_that_the_sample_fits() -> None:
    text = (
        r"$ $ $ ` ( ) { } \{ \} [ ] | , , . _ ^ - + = < \le \ne \in \sum \frac \dots 0 1 10^9 n a s"
        r" a_i a_{i+1} a_1 i u v is are of the and or distinct between most length sum tree odd"
    )
    pieces, random = re.split(" ", text), Random(1)
    for _ in range(60):
        sentence = " ".join(random.choices(pieces, k=random.randint(1, 25)))
        found = stated(random.choice([LIST, WORD, GRAPH]), sentence, input=sentence)
        assert found.description.variables.keys() == found.layout.names.keys()


@pytest.mark.parametrize(
    ("story", "rules"),
    [
        (r"Ada knows that $a_1 \le a_2 \le \dots \le a_n$.", "sorted(a); "),
        (r"A row is calm if $a_1 \le a_2 \le \dots \le a_n$.", ""),
    ],
)
def test_a_formula_of_a_story_is_a_rule_only_as_a_fact(story: str, rules: str) -> None:
    found = stated(LIST, "$1 \\le n, a_i \\le 9$", story=story)
    assert (told(found), found.unread) == (f"{rules}1 <= n, a <= 9", ())


def test_prose_means_a_simple_graph_unless_it_says_otherwise() -> None:
    prose, doubled = (
        r"Each road has two ends ($1 \le u, v \le n \le 9$, $1 \le m \le 9$).",
        b"2 2\n1 2\n1 2\n",
    )
    found = stated(GRAPH, input=prose, introduces=("u", "v"))
    assert objection(found.description, doubled)
    assert ([rule.text for rule in found.assumed], found.unread) == (["simple(u, v)"], ())
    assert re.search(r"simple\(u, v\) +# assumed", "\n".join(stated_lines(found)))
    found = stated(GRAPH, input=f"{prose} There are no parallel roads.", introduces=("u", "v"))
    assert [rule.text for rule in found.assumed] == ["u != v"]
    found = stated(GRAPH, input=f"{prose} There may be parallel roads.", introduces=("u", "v"))
    assert (objection(found.description, doubled), found.unread) == (None, ())


def test_queries_are_not_assumed_to_differ() -> None:
    prose = r"Each query has two vertices ($1 \le u, v \le n \le 9$, $1 \le m \le 9$)."
    assert stated(GRAPH, input=prose, introduces=("u", "v")).assumed == ()


def test_two_sentences_on_letters_both_hold() -> None:
    found = stated(WORD, "$s$ consists of lowercase letters.\nEach letter of $s$ is `a` or `b`.")
    assert (told(found), doubted(found)) == ("s matches [ab]+", [])


def test_a_rule_that_no_generated_input_meets_is_unread() -> None:
    rare = r"$n^2 \bmod 1000000007 = 9$"
    found = stated(("n", "1000000010\n"), f"$9 \\le n \\le 10^{{15}}$\n{rare}")
    assert (told(found), doubted(found)) == ("9 <= n <= 10^15", [rare])


WORDS = "t\nt tests: s", "2\nab\nb\n"
SIZES = "t\nt tests: n m", "2\n1 2\n3 4\n"


@pytest.mark.parametrize(
    ("shape", "sentence", "rules"),
    [
        (TESTS, "It's guaranteed that the sum of $n$ of all tests is at most 90.", "sum(n) <= 90"),
        (
            TESTS,
            "The sum of the values $n$ over all tests in the input is at most 9.",
            "sum(n) <= 9",
        ),
        (TESTS, "The sum of $a_i$ in each test does not exceed 90.", "sum(a) <= 90"),
        (TESTS, "The sum of $a_i$ over all tests does not exceed 90.", "sum(sum(a)) <= 90"),
        (SIZES, "The sums of $n$ and $m$ are at most 90.", "sum(n), sum(m) <= 90"),
        (SIZES, "The sum of $n$ and $m$ is at most 90.", "sum(n+m) <= 90"),
        (WORDS, "The total length of the strings is at most 90.", "sum(len(s)) <= 90"),
        (TESTS, "Note that there is no limit on the sum of $n$.", ""),
        (PAIR, "Additional constraint on the input: $n < m$.", "n < m"),
        (PAIR, "The only input line has $n$ and $m$.", ""),
        (PAIR, "$n$ is not divisible by $2$.", "n % 2 != 0"),
        (PAIR, "It is possible that $n < m$.", ""),
        (LIST, "Every value from $1$ to $3$ occurs at least once.", "1 <= a <= 3; covering(a)"),
        (LIST, "Each value from 1 to $n$ occurs exactly once.", "1 <= a <= n; permutation(a)"),
        (LIST, "All $a_i$ are distinct and less than 9.", "distinct(a); a < 9"),
        (WORD, "The length of $s$ doesn't exceed $9$ characters.", "len(s) <= 9"),
        (BITS, "$s$ consists only of zeros and ones.", "s matches [01]+"),
        (WORD, "The first letter of $s$ is `a`.", 's[1] = "a"'),
        (GRAPH, "Each pair of towns has at most one lane between them.", "distinct_edges(u, v)"),
        (WORD, "Each character is between a\u2013z.", "s matches [a-z]+"),
        (WORD, "$s$ consists of Latin letters `a` and `b`.", "s matches [ab]+"),
        (
            GRID,
            "There is exactly one `S` and one `#`.",
            'sum(count(s, "S")) = 1; sum(count(s, "#")) = 1',
        ),
        (QUERIES, "There is at least one query of the second type.", 'count("2") >= 1'),
        (QUERIES, "Each query has one of the following forms:", ""),
        (GRAPH, r"The towns are numbered $1, 2, \dots, n$.", "1 <= u <= n; 1 <= v <= n"),
        (GRAPH, "Every lane joins two different towns. All lanes are two-way.", "u != v"),
    ],
)
def test_the_habits_of_contest_sites_are_read(
    shape: tuple[str, str], sentence: str, rules: str
) -> None:
    found = stated(shape, input=sentence)
    assert (told(found), doubted(found)) == (rules, [])


@pytest.mark.parametrize(
    ("shape", "sentence"),
    [
        (PAIR, r"One line has $n$ and $m$ ($1 \le n \le 9$, $m$ is a cube), the sizes."),
        (LIST, "A line has $n$ lucky integers $a_i$."),
        (PAIR, r"One line has two integers $k$ and $m$ ($1 \le k \le n$)."),
        (LIST, "You may assume that the cake can be cut."),
        (TESTS, "The sum of the squares of all $a_i$ is at most 900."),
        (GRAPH, "There is at most one lane between any two towns and the map is planar."),
    ],
)
def test_a_promise_beside_something_that_is_read_stays_unread(
    shape: tuple[str, str], sentence: str
) -> None:
    assert doubted(stated(shape, input=sentence, introduces=("n",))) == [sentence]


@pytest.mark.parametrize(
    ("shape", "story", "rules"),
    [
        (PAIR, "It is assumed that $n$ is odd.", "n % 2 = 1"),
        (PAIR, "You are given a prime number $m$.", "prime(m)"),
        (PAIR, "We can show that an answer always exists.", ""),
        (LIST, "You are given a permutation $a$ of length $n$.", "permutation(a)"),
        (LIST, "A permutation is a list of distinct numbers.", ""),
        (WORD, "You are given a word consisting of `a`, `b` and `c`.", "s matches [abc]+"),
        (GRAPH, "The map has no directed cycles.", "acyclic(u, v)"),
    ],
)
def test_a_story_is_read_whole(shape: tuple[str, str], story: str, rules: str) -> None:
    found = stated(shape, r"$1 \le u, v \le n$" * (shape == GRAPH), story=story)
    assert (told(found).removesuffix("; 1 <= u, v <= n"), doubted(found)) == (rules, [])


def test_a_pronoun_may_stand_for_the_word() -> None:
    prose = "A line has $s$, where $|s|$ is its size, and it consists of only small letters."
    assert told(stated(WORD, input=prose, introduces=("s",))) == "s matches [a-z]+"


def test_a_letter_is_counted_though_no_sample_has_it() -> None:
    assert told(stated(WORD, "$s$ contains at most two `|`.")) == 'count(s, "|") <= 2'


def test_one_edge_fewer_than_vertices_is_assumed_to_be_a_tree() -> None:
    found = stated(TREE, "$2 \\le n \\le 9$\n$1 \\le u, v \\le n$", story="Towns have roads.")
    assert ([rule.text for rule in found.assumed], found.unread) == (["tree(u, v)"], ())


@pytest.mark.parametrize("input_format", ["k n\na[n]", "k n\nn lines: a"])
def test_every_value_occurs_in_a_covering_list(input_format: str) -> None:
    rules = Passage("1 <= k <= 30\n1 <= n <= 40\n0 <= a < k\ncovering(a)\n")
    description = parse_description(Passage(input_format), rules)
    gap = "\n" if "lines" in input_format else " "
    assert "1 does not occur" in str(objection(description, f"3 3\n0{gap}2{gap}2\n".encode()))
    for seed in range(20):
        values = InputGenerator(description).random(Random(seed), 30)
        assert values
        k, _, *items = map(int, write(description.format_tree, values).split())
        assert set(items) == set(range(k))


MAPS = "q\nq lines:\n  n m c\n  m lines: u v", "2\n3 2 1\n1 2\n2 3\n4 1 2\n1 4\n"
WEIGHTED = "n m\nm lines: u v w", "4 2\n1 2 3\n2 4 1\n"
CELLS = "h w\nh lines: a[w]", "2 2\n1 1\n1 0\n"
TOWNS = "The towns are numbered from $1$ to $n$."


def test_the_head_of_a_list_is_no_edge() -> None:
    found = stated(MAPS, "Each road joins two different towns.", story=TOWNS)
    assert told(found) == "1 <= u <= n; 1 <= v <= n; u != v"
    assert "c <= q" not in [rule.text for rule in found.rules]


@pytest.mark.parametrize(
    ("shape", "constraints"),
    [(POINTS, ""), (GRAPH, r"$0 \le u, v \le \mystery{n}!$"), (GRAPH, r"$0 \le u \le 99$")],
)
def test_a_numbering_bounds_only_what_may_be_numbered(
    shape: tuple[str, str], constraints: str
) -> None:
    found = stated(
        (shape[0], "4 1\n1 2\n" if shape == GRAPH else "2\n1 2\n2 1\n"), constraints, story=TOWNS
    )
    assert not [rule.text for rule in found.rules if "numbered" in rule.words]


def test_a_range_of_labels_is_not_that_of_a_weight() -> None:
    prose = "Each line has $u$, $v$, $w$: the labels of a road's ends, and a toll.\n"
    prose += "Each town has an integer label between $1$ and $n$."
    assert told(stated(WEIGHTED, input=prose, introduces=("u", "v", "w"))) == "1 <= u, v <= n"


@pytest.mark.parametrize(
    ("sentence", "rules"),
    [
        ("n < 7, 000", "n < 7000"),
        ("1 <= n <= 2, 500, 000.", "1 <= n <= 2500000"),
        (r"$-1, 000 \le n \le 2, 500$", "-1000 <= n <= 2500"),
        ("n is at most 10, 000.", "n <= 10000"),
        ("$n < 7$, 000", "n < 7000"),
        (r"1, $000 \ge n$", "1000 >= n"),
        ("n <= 7'000", "n <= 7000"),
        ("n <= 7, 100 >= m", "n <= 7; 100 >= m"),
        (r"$n \le 7, 100 m \ge n$", "n <= 7; 100*m >= n"),
        (r"$n \in \{3, 100\}$", "n in {3, 100}"),
    ],
)
def test_thousands_may_stand_apart(sentence: str, rules: str) -> None:
    assert told(stated(PAIR, sentence)) == rules


@pytest.mark.parametrize(
    ("story", "rules"),
    [
        ("Take a table in which every cell holds either a $0$ or a $1$.", "a in {0, 1}"),
        ("Make sure that every cell holds either a $0$ or a $1$.", ""),
        ("In the end, every cell holds either a $0$ or a $1$.", ""),
        ("A table is nice if every cell is $0$ or $1$.", ""),
    ],
)
def test_a_story_may_list_the_values_of_cells(story: str, rules: str) -> None:
    assert told(stated(CELLS, story=story)) == rules


def test_values_without_bounds_are_assumed_to_keep_to_a_numbering() -> None:
    story = r"A wheel has slots numbered 1..n ($1 \le n \le 90$)."
    found = stated(("n\na b", "50\n1 7\n"), story=story)
    assert {"a <= n", "b <= n"} <= {rule.text for rule in found.assumed}
    assert found.unread


def test_a_number_may_be_bounded_by_its_type() -> None:
    found = stated(LIST, "All values are positive integers that fit in a 32-bit signed integer.")
    assert (told(found), doubted(found)) == ("-2^31 <= n, a < 2^31; 0 < n, a", [])
    assert objection(found.description, b"1\n2147483648\n")
    signed = stated(PAIR, "$m$ fits in a 32-bit integer.").description
    assert objection(signed, b"3 -2147483648\n") is None


@pytest.mark.parametrize(
    ("shape", "section", "sentence", "is_doubted"),
    [
        (PAIR, "constraints", "CAUTION!", False),
        (PAIR, "constraints", "Use fast I/O!", False),
        (PAIR, "input", "The line has $n < 7$, 500 followed by $m$.", True),
        (PAIR, "constraints", "Please use fast input and output methods.", False),
        (PAIR, "input", "Warning: the input can be very large, so use fast I/O.", False),
        (PAIR, "constraints", "Warning: no value is a square.", True),
        (PAIR, "constraints", "The values are very large.", True),
        (PAIR, "story", "You may assume that the rope is infinitely thin.", False),
        (PAIR, "story", "Suppose that $n$ is always a square.", True),
        (PAIR, "story", "Suppose that the area is always a square.", True),
        (PAIR, "story", "Suppose that there is always a way to win.", True),
    ],
)
def test_a_remark_is_no_rule(
    shape: tuple[str, str], section: str, sentence: str, is_doubted: bool
) -> None:
    texts = {own: sentence * (own == section) for own in ("constraints", "input", "story")}
    found = stated(shape, texts["constraints"], input=texts["input"], story=texts["story"])
    assert bool(doubted(found)) == is_doubted


def test_a_story_bounds_a_number_that_the_input_section_only_uses_as_a_bound() -> None:
    story = "The realm has $n$ towns ($2 \\le n \\le 5000$)."
    found = stated(TREE, input="Each road has $u$ and $v$ ($1 \\le u, v \\le n$).", story=story)
    assert "2 <= n <= 5000" in found.description.constraints


@pytest.mark.parametrize(
    ("meaning", "is_doubted"),
    [("different colours in the string", True), ("different paints for sale", False)],
)
def test_a_number_of_different_values_in_a_list_is_a_rule(meaning: str, is_doubted: bool) -> None:
    found = stated(PAIR, input=f"It has $m$, the number of {meaning}.", introduces=("m",))
    assert bool(doubted(found)) == is_doubted


def test_a_rule_for_a_graph_with_unknown_vertices_is_not_dropped_in_silence() -> None:
    story = "You are given a connected graph."
    assert story in doubted(stated(("n m\nm lines: u v", "2 1\n70 90\n"), story=story))


def test_the_name_of_a_graph_is_no_rule() -> None:
    assert not doubted(stated(GRAPH, "$1 \\le u, v \\le n$\nG does not contain cycles."))


def test_an_edge_with_a_bound_on_only_one_end_is_still_an_edge() -> None:
    found = stated(TREE, "$1 \\le u \\le n$", story="You are given a tree.")
    assert "tree(u, v)" in found.description.constraints


def test_a_story_may_promise_a_letter() -> None:
    story = "Each square is sand or water, but at least one is water."
    assert story in doubted(stated(GRID, story=story))

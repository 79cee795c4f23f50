"""The layout that a statement gives in words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.input_spec.from_statement.fitting import words_of
from judge.input_spec.from_statement.prose.search import prose_layouts
from judge.input_spec.from_statement.sentences import sentences_of
from judge.model.statement import Paragraph, Statement


def layout_of(text, *samples, is_flattened=False):
    """A slash separates the lines of a sample, and a line of the text that starts with * is an item."""
    paragraphs = tuple(Paragraph(line.lstrip("* "), line[0] == "*") for line in text.split("\n"))
    inputs = [sample.replace("/", "\n").encode() for sample in samples]
    return next(
        prose_layouts(sentences_of(Statement(input=paragraphs)), inputs, is_flattened), None
    )


def on_one_line(layout):
    return layout.input_format.strip().replace("\n", " / ")


LAYOUTS = [
    (r"The first line has $n$. Each of the next $n$ lines has $r$, $c1$ and $c2$.", "2/1 2 3/4 5 6", "n / n lines: r c_1 c_2"),
    (r"The first line has $n$. The next $n$ lines hold two integers $e_from[i]$ and $e_to[i]$.", "2/1 2/4 5", "n / n lines: e_from e_to"),
    (r"The first line has $k$. The second line has twenty-one integers $w_i$.", "2/" + " ".join("7" * 21), "k / w[21]"),
    # The sample alone would allow `n lines` and `a[m]` too.
    (r"The first line holds $n$ and $m$. The second line holds $n$ integers $a_1, \ldots, a_n$. The next $m$ lines each hold two integers $u$ and $v$.", "2 2/5 6/1 2/2 1", "n m / a[n] / m lines: u v"),
    (r"The first line has an integer $n$, and the second line has $n - 1$ numbers.", "3/1 1", "n / value[n-1]"),
    (r"The first line has $k$ ($1 \le k \le n$) and $n$ ($n \le 9$).", "1 2", "k n"),
    (r"The first line has an integer $1 \le n \le 9$ and an integer $0 \le m \le n$.", "2 1", "n m"),
    (r"The first line has $n$. The $i$-th of the next $n$ lines has $x_i$ and $y_i$.", "2/1 2/3 4", "n / n lines: x y"),
    (r"The first line has $n$. Then $n$ lines follow. Line $i$ has $k_i$, followed by $k_i$ integers $b_{i,j}$.", "2/1 7/1 8", "n / n lines: k b[k]"),
    (r"The first line has $n$. The next line has $n$ numbers. The $i$-th is the price $p_i$.", "2/4 5", "n / p[n]"),
    (r"The first line has $n$. The second line has $a_0, a_1, \dots, a_n$.", "1/4 5", "n / a[n+1]"),
    (r"The first line has $n$. The second line has $2n$ integers $h_i$.", "2/1 2 3 4", "n / h[2*n]"),
    (r"The first line has $h$ and $w$. Then follows an $h \times w$ grid.", "2 2/../#.", "h w / h lines: row"),
    (r"The first line has $h$ and $w$. Each of the next $h$ lines has $w$ integers $c_{i,j}$.", "2 2/1 2/3 4", "h w / h lines: c[w]"),
    (r"The first line has $Q$. Then follow $Q$ lines, each with an integer $Q_i$.", "2/4/5", "Q / Q lines: Q_i"),
    (r"The first line has $n$. Then come $n$ integers $d_i$, one per line.", "2/4/5", "n / n lines: d"),
    (r"The first line has $n$. The second line has n space-separated numbers.", "2/4 5", "n / value[n]"),
    (r"The first line has $n$, $i$ and $j$. The second line has $2 n - 1$ integers.", "2 1 1/1 2 3", "n I j / value[2*n-1]"),
    (r"The first line has $n$. Then follow $n$ lines. Each such line starts with a colour. The second integer on the line is $p$. The rest of the line has $p$ numbers.", "2/7 1 3/8 1 4", "n / n lines: value p value2[p]"),
    (r"The input has three integers, each on its own line.", "1/2/3", "3 lines: value"),
    (r"The only line has four integers $x_1$, $y_1$, $x_2$, $y_2$.", "1 2 3 4", "x_1 y_1 x_2 y_2"),
    (r"The first line has the number of test cases $t$. The first line of each test case has $n$. The second line has $n$ integers $a_1, a_2, \ldots, a_n$.", "1/2/4 5", "t / t tests: /   n /   a[n]"),
    (r"Each test contains multiple test cases. The first line contains $t$ ($1 \le t \le 100$). The description of the test cases follows. Each test case is one line with two integers $a$ and $b$.", "2/1 2/3 4", "t / t tests: a b"),
    (r"The first line has $t$, the number of tests. Then $t$ test cases follow. An empty line comes before each test. The first line of each test has $n$ and $m$. Then $m$ lines follow, each with $u$ and $v$.", "2//2 1/1 2//3 0", 't / t tests: /   "" /   n m /   m lines: u v'),
    (r"The input has several datasets. Each dataset is a line with $a$ and $b$. The end of the input is a line with two zeros.", "1 2/3 4/0 0", 'tests until "0 0": a b'),
    (r"Each line has a word $s$. The input ends with EOF.", "ab/cd", "lines until end: s"),
    ("The first line has $q$. Each of the next $q$ lines is a query:\n* `1 p x`: set an item.\n* `2 l r`: print a sum.", "2/1 1 5/2 1 1", "q / q lines: 1 p x | 2 l r"),
    ("The first line has $q$. The next $q$ lines hold the queries.\n* $1$ $v$ adds a value.\n* $2$ $l$ $r$ asks for a sum.", "2/1 5/2 1 1", "q / q lines: 1 v | 2 l r"),
    ('The first line has $q$. The next $q$ lines hold the events.\n* "+": the line has two integers $a$ and $b$.\n* "-": the line has the integer $s$.', "2/+ 1 5/- 1", 'q / q lines: "+" a b | "-" s'),
    ("The first line has $q$. Then $q$ lines follow, each of the form `1 k u` or `2 a b`.", "2/1 1 5/2 1 1", "q / q lines: 1 k u | 2 a b"),
    (r"The input has multiple datasets. Each starts with a line with $w$ and $n$. $w$ and $n$ satisfy the following bounds: $n < 9$. Then $n$ shapes follow. Each shape starts with a line with $m$. The next $m$ lines have $x$ and $y$. The last dataset is followed by a line with two zeros.", "5 1/1/3 4/6 2/1/1 1/2/1 1/2 2/0 0", 'tests until "0 0": /   w n /   n lines: /     m /     m lines: x y'),
    (r"The first line has $d$. The second line has $(d + 1)$ integers $a_0, \dots, a_d$.", "1/4 5", "d / a[d+1]"),
    (r"The first line has one integer $t$, the number of test cases. Then $t$ test cases follow. Each test case is given as two integers $a$ and $b$.", "2/2 3/4 5", "t / t tests: a b"),
    ('The first line has $q$. Then there are $q$ lines. Each line is either "1 $k$ $x$" or "2 $k$".', "2/1 1 5/2 1", "q / q lines: 1 k x | 2 k2"),
    ("The first line has the number of tests $t$. The first line of each test has $m$. The next $m$ lines have one of these forms:\n* $1~p$: take.\n* $2~l~r$: give.", "2/0/2/1 5/2 1 1", "t / t tests: /   m /   m lines: 1 p | 2 l r"),
    (r"The first line has $q$. The first line of each query has a string $s$. The second line of each query has a string $t$.", "2/a/b/c/d", "q / q lines: /   s /   t"),
    (r"The first line has $n$. Each album takes up a block of two lines. The first line has $k$. The second line has $k$ integers $a_i$.", "2/1/5/2/6 7", "n / n lines: /   k /   a[k]"),
    (r"The first line has $q$. Each of the next $q$ lines has a sign and then an integer $x$.", "2/+ 2/- 2", "q / q lines: value x"),
    (r"The first line has $t$, the number of the testcases. The only line of each testcase has $n$ and $m$, the count of rows and cells.", "2/1 2/3 4", "t / t tests: n m"),
    (r"The first line has $n$, meaning that there are $n$ integers. The second line has $a_1, \dots, a_n$.", "2/1 2", "n / a[n]"),
    (r"The first line has $m$. The next $m$ lines have $a$ and $b$. The last line has $a$ and $b$: is there a way to $b$ that avoids $a$?", "1/1 2/2 1", "m / m lines: a b / a2 b2"),
    ('The first line has $n$. Then follow $n$ lines. A line "$u$ $v$" is a road from $v$.', "1/1 2", "n / n lines: u v"),
    ("The first line has $q$. Then follow $q$ lines, each `U p x` or `Q l r`.", "2/U 1 2/Q 1 1", 'q / q lines: "Q" l r | "U" p x'),
    ("The only line has a word $s$ of at most 9 letters.", "ab", "s"),
    (r"The first line has $q$. Then $q$ lines follow, each with two integers $k$ and $x$, which set $a_k$ to $x$.", "1/1 2", "q / q lines: k x"),
    (r"The first line has $n$. The next $n$ lines describe the graph $G$. Each of them has two integers $u$ and $v$.", "1/1 2", "n / n lines: u v"),
    (r"The first line has $n$. Then $n$ blocks follow. Each begins with a line with $k_i$. Then $k_i$ lines follow, each with $c_j$ and $d_j$.", "2/1/1 2/2/3 4/5 6", "n / n lines: /   k /   k lines: c d"),
    (r"The only line has two integers $in_i$ and $mod$.", "1 2", "in2 mod2"),
    (r"The first line has $n$. The second line has $a_1, \dots, a_n$, where $a_i$ is the number of tests that pupil $i$ took.", "2/1 2", "n / a[n]"),
    (r"The first line has the number of tests $t$. The first line of each test has $a$. The second line has $b$.", "2/1/2//3/4", 't / t tests: /   a /   b /   ""'),
    (r"The first line has $n$. Then there are $n$ lines with $n$ integers. The $i$-th line has $c_{i,1}, \dots, c_{i,n}$.", "2/1 2/3 4", "n / n lines: c[n]"),
    ("The only line has a string $s$ consisting of only letters.", "ab", "s"),
    (r"The first line has an integer $n$. Then there are $n$ integers: $p_1, \dots, p_n$.", "3/2 1 3", "n / p[n]"),
    (r"The first line has $m$. Then $m$ lines follow. Each line starts with $t_i$. If $t_i = 1$, it is followed by $p_i$ and $x_i$. If $t_i = 2$, it is followed by $y_i$.", "2/1 1 5/2 1", "m / m lines: 1 p x | 2 y"),
    ("Line 1: $N$ and $M$.\nLines 2..$N+1$: one integer $h$.\nLines $N+2$..$N+M+1$: two integers $a$ and $b$.", "2 2/4/5/1 2/2 1", "N M / N lines: h / M lines: a b"),
    # Other languages, with and without a known word for a line.
    (r"Första raden har $N$ och $M$. Sedan följer $M$ rader med $a_i$ och $b_i$.", "2 2/1 2/2 1", "N M / M lines: a b"),
    (r"Ensin tulee $n$ ja $k$. Sitten tulee $n$ lukua $x_1, \dots, x_n$.", "3 1/1 2 3", "n k / x[n]"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "sample", "expected"), LAYOUTS)
def test_a_layout_is_read_with_no_doubt(text, sample, expected):
    layout = layout_of(text, sample)
    assert (on_one_line(layout), layout.unread) == (expected, ())


def test_a_grid_that_no_words_give_is_taken_from_the_sample_and_doubted():
    layout = layout_of(
        "The first line has $n$ and $m$. After this, the map is drawn.", "4 2/../.#/#./##"
    )
    assert on_one_line(layout) == "n m / n lines: value"
    assert layout.unread


def test_the_length_of_a_string_is_not_its_name():
    layout = layout_of("The only line has a string of length $n$.", "abba")
    assert (on_one_line(layout), layout.names) == ("string", {"n": "len(string)"})


def test_copied_text_has_lost_its_subscripts():
    text = "The first line has $n$. The second has $a1,a2,…,an$. The next $n−1$ lines have $ui$ and $vi$."  # noqa: RUF001
    layout = layout_of(text, "2/4 5/1 2", is_flattened=True)
    assert on_one_line(layout) == "n / a[n] / n-1 lines: u v"


def test_a_symbol_that_two_lines_use_means_each_in_its_own_sentence():
    text = "The first line has $n$ and $m$. The next $n$ lines have $x$ and $r$. The next $m$ lines have $x$ and $h$."
    layout = layout_of(text, "1 1/1 2/3 4")
    assert on_one_line(layout) == "n m / n lines: x r / m lines: x2 h"
    assert [layout.names_in(sentence).get("x") for sentence in layout.introduced][1:] == ["x", "x2"]


@pytest.mark.parametrize(
    ("text", "sample"),
    [
        ("The first line has $n$. The second line describes the towers.", "3/1 2 3/3/4 5 6"),
        ("The first line has $n$ and $m$. The next $n$ lines each have $u$ and $v$.", "3 1/1 2"),
        ("There are several test cases. The first line has $a$ and $b$.", "1 2/3 4 5"),
    ],
)
def test_a_layout_that_the_statement_does_not_give_is_doubted(text, sample):
    layout = layout_of(text, sample)
    assert layout is None or layout.unread


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The first line has $h$ and $w$. Each of the next $h$ lines has a string of $w$ characters. A dot means that the square in the $i$-th row and the $j$-th column is free.", "h w / h lines: string"),
        ("The first line has $q$. The following lines describe each task like this:\n* The first line has $m$.\n* Each of the next $m$ lines has $u$ and $v$.", "q / q tests: /   m /   m lines: u v"),
        ("Each line of the input has an integer $k$ followed by $k$ integers.", "lines until end: k value[k]"),
    ],
)  # fmt: skip
def test_the_words_alone_give_the_layout(text, expected):
    assert on_one_line(layout_of(text)) == expected


def test_a_line_that_no_sample_has_is_doubted():
    text = "The first line has $m$. The next $m$ lines each have $u$ and $v$."
    assert on_one_line(layout_of(text, "0")) == "m / m lines: u v"
    assert layout_of(text, "0").unread
    assert not layout_of(text, "0", "1/1 2").unread


def test_with_no_sample_the_words_decide_and_the_layout_is_doubted():
    layout = layout_of(
        r"The first line has a single integer $n$, the length of the array $a$. The next line has $n$ integers $a_1, \dots, a_n$."
    )
    assert on_one_line(layout) == "n / a[n]"
    assert layout.unread


PIECES = ["the next", "lines", "each line", "$n$", "$m$", "$n-1$", "$a_i$", r"$a_1, \dots, a_n$", "$9^{9^9}$", "$n/0$", "$", "`1 x`", '"+"', "two integers", "test cases", "several", "EOF", ".", ",", "$i$", "$x_{$", "$\u00e9'$", "999 lines", "$n^n$"]  # fmt: skip


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=14),
    st.lists(st.sampled_from(["0", "1", "2", "-1", "10" * 20, "a", '"', "/", "/"]), max_size=9),
)
def test_any_layout_fits_its_sample(pieces, words):
    sample = " ".join(words)
    layout = layout_of(" ".join(pieces), sample)
    text = sample.replace("/", "\n").encode()
    assert layout is None or words_of(layout.input_format, [text]) is not None

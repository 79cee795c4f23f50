"""Statements as a browser puts them on the clipboard."""

import pytest

from judge.model.statement import Example, Paragraph, Verbatim
from judge.statement.reader import parse_statement

N, ITALIC_A, ITALIC_I = "\U0001d45b", "\U0001d44e", "\U0001d456"
MINUS, ZERO_WIDTH = "\u2212", "\u200b"

CODEFORCES = f"""\
HOME
TOP
B. Lanterns
time limit per test1.5 seconds
memory limit per test256 megabytes
inputstandard input
outputstandard output
Mira has {N}
 lanterns in a row.

Input
The first line has an integer {N}
 (1≤{N}≤2⋅105
) — the number of lanterns.

The {ITALIC_I}
-th next line has {ITALIC_A}{ITALIC_I}
 ({MINUS}109≤{ITALIC_A}{ITALIC_I}≤109
).

Output
Print the glow, with an absolute or relative error of at most 10{MINUS}6
.

Examples
InputCopy
2
5

7
OutputCopy
The glow is 6.0
The rest is dark.
InputCopy
1
note
OutputCopy
0
Note
In the first example, {N}=2
.
"""


def sub(base, index):
    return f"{base} \n{index}\n{ZERO_WIDTH}\n "


ATCODER = f"""\
C - Lanterns Editorial
Time Limit: 2 sec / Memory Limit: 1024 MiB

Score : 300 points

Problem Statement
There are \nN lanterns and \nM ropes.

Constraints
1≤N≤2×10 \n5\n \n1≤{sub("A", "i")}≤10 \n9\n \nS is a string of length \nN.
All values are integers.
Input
It comes in this format:

N \nM
{sub("A", "1")} \n{sub("A", "2")} \n… \n{sub("A", "N")}
⋮
S
Output
Print the answer.

Sample Input 1
Copy
2 1
3 4
ab
Sample Output 1
Copy
2
1 2
Lantern \n2 hangs on the rope.

Sample Input 2
Copy
1 0
3
a
Sample Output 2
Copy
No
"""


def texts(section):
    return [block.text for block in section]


def test_codeforces():
    statement = parse_statement(CODEFORCES)
    assert (statement.title, statement.is_flattened) == ("B. Lanterns", True)
    assert texts(statement.story) == ["Mira has $n$ lanterns in a row."]
    assert texts(statement.input) == [
        r"The first line has an integer $n$ ($1 \le n \le 2 \cdot 105$) — the number of lanterns.",
        r"The $i$-th next line has $ai$ ($-109 \le ai \le 109$).",
    ]
    assert statement.examples == (
        Example("2\n5\n\n7\n", "The glow is 6.0\nThe rest is dark.\n"),
        Example("1\nnote\n", "0\n"),
    )
    assert (statement.time_limit.value, statement.memory_limit.value) == (1.5, 256 << 20)
    assert statement.tolerance.value == (1e-6, 1e-6)


def test_atcoder():
    statement = parse_statement(ATCODER)
    assert statement.title == "C - Lanterns"
    assert texts(statement.story) == ["There are $N$ lanterns and $M$ ropes."]
    assert texts(statement.constraints) == [
        r"$1 \le N \le 2 \times 10^{5}$",
        r"$1 \le A_{i} \le 10^{9}$",
        "$S$ is a string of length $N$.",
        "All values are integers.",
    ]
    assert statement.input[1:] == (Verbatim("N M\nA_{1} A_{2} … A_{N}\n⋮\nS"),)
    assert statement.examples == (
        Example("2 1\n3 4\nab\n", "2\n1 2\n"),
        Example("1 0\n3\na\n", "No\n"),
    )


def test_cses():
    statement = parse_statement(
        "Lanterns\nTask Statistics\nTime limit: 1.00 s Memory limit: 512 MB\nLight them.\n\nInput\n\n"
        "The line has n integers x1,x2,…,xn: the heights.\n\nOutput\n\nPrint one integer.\n\n"
        "Constraints\n1≤n,m≤1000\n1≤xi≤109\nExample\n\nInput:\n1 2\n\nOutput:\n3\n\nExplanation: Add."
    )
    assert statement.title == "Lanterns"
    assert texts(statement.input) == [r"The line has $n$ integers $x1,x2,\dots ,xn$: the heights."]
    assert texts(statement.constraints) == [r"$1 \le n,m \le 1000$", r"$1 \le xi \le 109$"]
    assert statement.examples == (Example("1 2\n", "3\n"),)


@pytest.mark.parametrize(
    ("copied", "text"),
    [
        ("Read nn (1≤n≤1051≤n≤105), the ii-th of 1010.", r"Read $n$ ($1 \le n \le 105$), the $i$-th of 10."),
        ("Read nn (1≤n≤9)(1≤n≤9) and a1,…,ana1,…,an.", r"Read $n$ ($1 \le n \le 9$) and $a1,\dots ,an$."),
        ("Read 11 or 1010 for n (1≤n≤11).", r"Read 11 or 1010 for $n$ ($1 \le n \le 11$)."),
        ("Read \nn\n (\n1\n≤\nn\n≤\n10\n5\n) and stop.", r"Read $n$ ($1 \le n \le 10^{5}$) and stop."),
        (f"Read \n{N}\nn (\n1\n≤\n{N}\n≤\n10\n5\n1≤n≤10 \n5\n ).", r"Read $n$ ($1 \le n \le 10^{5}$)."),
        ("Read t\n(1≤t≤9\n\n). Then stop.", r"Read $t$ ($1 \le t \le 9$). Then stop."),
        ("Then u and v follow (u\n\ue020\n=v).", r"Then $u$ and $v$ follow ($u \ne v$)."),
        ("Read a number k that is\nat most 10⁵.", r"Read a number $k$ that is at most $10^{5}$."),
        ("Read a and b, and a 2×3 grid of L or R.", r"Read $a$ and $b$, and a $2 \times 3$ grid of L or R."),
        ("The line has $$$n$$$ ($$$n \\le 9$$$).", r"The line has $n$ ($n \le 9$)."),
    ],
)  # fmt: skip
def test_a_sentence_is_made_whole(copied, text):
    assert parse_statement(f"Input\n{copied}\nOutput\nPrint the sum.").input == (Paragraph(text),)


@pytest.mark.parametrize(
    ("copied", "examples"),
    [
        ("Sample Input 1\tSample Output 1\n1 2\n3", [("1 2\n", "3\n")]),
        ("Sample Input 1\tSample Output 1\n1\n2\n\n\t\n\n3\n4", [("1\n2\n", "3\n4\n")]),
        ("Sample Input 1\tSample Output 1\n1\n2\n3", []),
        ("Sample Input 1\n1\nSample Output 1\nYes\n2\n\nThe two are equal.", [("1\n", "Yes\n2\n")]),
        ("Sample Input 1\n1\nSample Output 1\nWe have a winner.\nWe have a loser.", []),
        ("Sample Input 1\n1\nSample Output 1\n4\nthe cat sat down", []),
        ("Sample Input 1\n1\nSample Output 1\n4\nNobody can win it.", []),
        ("Sample Input 1\n1\nSample Output 1\nCase 1: 4\nCase 2: 5", [("1\n", "Case 1: 4\nCase 2: 5\n")]),
        ("Example\ninput\nnotes\nscore\noutput\n2", [("notes\nscore\n", "2\n")]),
    ],
)  # fmt: skip
def test_an_example_is_exact_or_left_out(copied, examples):
    start = "Input\nOne line.\nOutput\nPrint the sum, or Nobody can win it.\n"
    assert list(parse_statement(start + copied).examples) == examples


def test_a_page_clipped_as_markdown():
    statement = parse_statement(
        "### Constraints\n\n- 1≤N≤105\n\n### Input\n\nN M\nA1 B1\n⋮\nAN BN\n\n### Output\n\nPrint it.\n\n"
        "### Sample Input 1Copy\n\nCopy\n\n1  2\n3 4\n\n### Sample Output 1Copy\n\nCopy\n\n7\n\nAdd them up."
    )
    assert statement.is_flattened
    assert statement.input == (Verbatim("N M\nA1 B1\n⋮\nAN BN"),)
    assert statement.examples == (Example("1  2\n3 4\n", "7\n"),)


@pytest.mark.parametrize("line_end", [" \n", "\n    "])
def test_margins_change_nothing(line_end):
    assert parse_statement(("\n" + CODEFORCES).replace("\n", line_end)) == parse_statement(
        CODEFORCES
    )

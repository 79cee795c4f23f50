"""Each markup gives the same statement."""

import codecs

import pytest

from judge.model.statement import Example, Paragraph, Verbatim
from judge.statement.reader import parse_statement, read_statement

LATEX = r"""\problemname{Lanterns}
\newcommand{\most}{100}
\illustration{0.3}{a.jpg}{A caption}
Light them. % and $n \le 5$
\section*{Input}
The line has \(n\) ($1 \le n \le \most$) and \texttt{on\_off}.
\begin{verbatim}
n
a_1 ... a_n
\end{verbatim}
\section*{Output}
Print it.
\section*{Scoring}
\begin{tabular}{|l|l|} 1 & $n \le 5$ \\ \end{tabular}
"""
MARKDOWN = r"""# Lanterns
Light them.

**Input**
The line has $$$n$$$ (\(1 \le n \le 100\)) and `on_off`.
```
$n$
$a_1$ ... $a_n$
```
**Output**

Print it.
"""
HTML = """<h1>Lanterns</h1><p>Light them.<h2>Input</h2>
<p>The line has <i>n</i> (1 &le; <var>n</var> &le; 100) and <code>on_off</code>.</p>
<pre>
<var>n</var>
<var>a<sub>1</sub></var> ... <i>a</i><sub>n</sub>
</pre><h2>Output</h2><p>Print it.</p>"""
SAVED_PAGE = r"""<!DOCTYPE html><html><head><title>Lanterns</title><script>let a = "<h2>Input</h2>";</script></head>
<body><nav>Home</nav><p>Time Limit: 2 sec</p><div id="task-statement">
<span class="lang-ja"><h3>入力</h3><p>整数</p></span><span class="lang-en"><p>Light them.</p><h3>Input</h3>
<p>The line has <span class="MathJax">nn</span><script type="math/tex">n</script>
(<span class="katex"><math><mn>1</mn><annotation>1 \le n \le 100</annotation></math><span>1≤n≤100</span></span>)
and <span class="tex-font-style-tt">on_off</span>.</p>
<pre><var>n</var><br><var>a_1</var> ... <var>a_n</var></pre>
<h3>Output<span class="btn">Copy</span></h3><p>Print it.</p></span></div><p>Log in</p></body></html>"""


def texts(section):
    return [block.text for block in section]


@pytest.mark.parametrize(
    "text", [LATEX, MARKDOWN, HTML, SAVED_PAGE], ids=["tex", "md", "html", "page"]
)
def test_every_markup_gives_the_same_sections(text):
    statement = parse_statement(text)
    assert (statement.title, texts(statement.story)) == ("Lanterns", ["Light them."])
    assert statement.input == (
        Paragraph(r"The line has $n$ ($1 \le n \le 100$) and `on_off`."),
        Verbatim("n\na_1 ... a_n"),
    )
    assert (statement.constraints, texts(statement.output)) == ((), ["Print it."])
    assert statement.is_english and not statement.is_flattened


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(" ", "\xa0").encode(),
    ],
)
def test_the_way_of_saving_changes_nothing(tmp_path, save):
    (tmp_path / "a.html").write_bytes(save(MARKDOWN))
    assert read_statement(tmp_path / "a.html").input == parse_statement(MARKDOWN).input


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<var>1</var> ≤ <var>N</var>", r"$1 \le N$"),
        ("So $1$ &lt;= $n$.", r"So $1 \le n$."),
        ("So 1 ≤ <i>n</i> ≤ 10<sup>5</sup>.", r"So $1 \le n \le 10^5$."),
        ("So -5 ≤ <i>a</i>, <i>b</i> ≤ 2 × <i>n</i> - 1", r"So $-5 \le a, b \le 2 \times n - 1$"),
        ("So $a \\le b$, $c \\le d$.", r"So $a \le b$, $c \le d$."),
        ("So $1 \\le a \\le 5$, $b \\le 9$.", r"So $1 \le a \le 5$, $b \le 9$."),
        ("Read <i>n</i>(1 &lt; <i>n</i>) lines", r"Read $n$($1 < n$) lines"),
        ("Read $x_1$, ..., $x_n$ and $a$, $b$.", r"Read $x_1, \dots , x_n$ and $a$, $b$."),
        ("1 ≤ length of <var>s</var> ≤ 9", r"$1 \le \text{length of} s \le 9$"),
        ("So 1 ≤ |<var>S</var>| ≤ 9", r"So $1 \le |S| \le 9$"),
        ("Read them (|x|, |y| ≤ 9)", r"Read them ($|x|, |y| \le 9$)"),
        ("From $1$-$5$, or A-Z", "From $1$-$5$, or A-Z"),
        ("Read $n$ - $m$ follows", r"Read $n - m$ follows"),
        ("The <i>i</i><sup>th</sup> is <i>not</i> $1$-indexed", "The $i$th is not $1$-indexed"),
        ("It costs $5 or $6, in `coins", r"It costs \$5 or \$6, in \`coins"),
        ("Read <code>$`</code> now", r"Read `\$\`` now"),
    ],
)
def test_a_formula_is_whole(html, text):
    assert texts(parse_statement(f"<h2>Constraints</h2><p>{html}</p>").constraints) == [text]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("## Input\nSo n*m < 2*k, *not* more.", "So $n*m < 2*k$, not more."),
        ("## Input\nSo a<b and b>c.", "So $a < b$ and $b > c$."),
        ("\\section{Input}\nCaf\\'e has 5\\% or \\$1.", r"Café has 5% or \$1."),
    ],
)
def test_characters_that_look_like_markup_stay(source, text):
    assert texts(parse_statement(source).input) == [text]


def test_polygon():
    statement = parse_statement(
        "\\begin{problem}{Lanterns}{standard input}{standard output}{2 seconds}{64 megabytes}\nLight.\n"
        "\\InputFile\nOne \\t{word}.\n\\OutputFile\nIts size.\n\\Examples\n"
        "\\begin{example}\n\\exmp{a  b\n\\#\n}{4\n}%\n\\end{example}\n\\Note\nSee $n = 1$.\n\\end{problem}"
    )
    assert (statement.title, texts(statement.story)) == ("Lanterns", ["Light."])
    assert texts(statement.input) == ["One `word`."]
    assert statement.examples == (Example("a  b\n#\n", "4\n"),)
    assert (statement.time_limit.value, statement.memory_limit.value) == (2, 64 << 20)


def test_a_saved_page_of_codeforces():
    statement = parse_statement(
        '<html><body><div id="sidebar">Output</div><div class="problem-statement"><div class="header">'
        '<div class="title">A. Lanterns</div><div class="time-limit"><div>time limit per test</div>1 second</div>'
        '<div class="input-file"><div>input</div>standard input</div></div><div><p>Light.</p></div>'
        '<div><div class="section-title">Input</div><p>Read $$$n$$$.</p></div>'
        '<div><div class="section-title">Output</div><p>Print it.</p></div><div class="section-title">Example</div>'
        '<div class="title">Input<div class="input-output-copier">Copy</div></div><pre>\n<div>2</div><div>1 2</div></pre>'
        '<div class="title">Output</div><pre>3<br></pre></div></body></html>'
    )
    assert (statement.title, statement.time_limit.value) == ("A. Lanterns", 1)
    assert (texts(statement.story), texts(statement.input)) == (["Light."], ["Read $n$."])
    assert statement.examples == (Example("2\n1 2\n", "3\n"),)


def test_neighbours_and_constants_of_a_package(tmp_path):
    (tmp_path / "problem.yaml").write_text("constants:\n  most: 50\n")
    folder = tmp_path / "statement"
    folder.mkdir()
    (folder / "macros.tex").write_text(r"\newcommand{\between}[2]{$1 \le #1 \le #2$}")
    (folder / "a.tex").write_text(
        "\\input{macros}\n\\begin{Input}Read \\between{n}{{{most}}}.\\end{Input}"
    )
    assert texts(read_statement(folder / "a.tex").input) == [r"Read $1 \le n \le 50$."]


@pytest.mark.parametrize(
    "heading",
    ["Input Format", "INPUT:", "Indata", "Entrée", "入力形式", "Входные данные", "Формат входных данных", "输入格式", "입력", "Eingabe"],
)  # fmt: skip
def test_headings_in_other_words(heading):
    assert texts(parse_statement(f"## {heading}\nRead $n$.").input) == ["Read $n$."]


@pytest.mark.parametrize(
    "rest",
    [
        "## Constraints and Scoring\n- $n < 99$\n\nThere are test groups.\n\n|a|b|\n|-|-|\n|1|$n < 5$|",
        "## Constraints\n- $n < 99$\n- In the tests worth 30 points, $n < 5$.",
        "## Constraints\n- For 30% of the tests, $n < 5$.\n- $n < 99$",
        "## Constraints\n$n < 99$\n\nSubtask 1 has:\n\n- $n < 5$",
        "## 制約\n$n < 99$\n\n20 点分のテストでは:\n\n- $n < 5$",
        "## Constraints\n$n < 99$\n### Subtask 1 (20 points)\n$n < 5$",
        "## Constraints\n$n < 99$\n## Subtasks\n### Constraints\n$n < 5$",
        "## Constraints\n$n < 99$\n## Example\nSee.\n## Note\nHere $n < 5$.",
    ],
)
def test_subtasks_and_notes_are_in_no_section(rest):
    statement = parse_statement(f"## Input\nRead $n$.\n{rest}")
    assert texts(statement.story + statement.input + statement.constraints) == [
        "Read $n$.",
        "$n < 99$",
    ]


@pytest.mark.parametrize(
    "notes",
    [
        "",
        "# Ideas\nSort the input, and print any of them.\n```\n1 2\n```\nTime limit: 2 s",
        "Wrong on\n\nInput:\n```\n3 4\n```\nOutput:\n```\n7\n```",
        "## Sample input\n```\n3\n```\n## Sample output\n```\n7\n```",
    ],
)
def test_notes_are_no_statement(notes):
    statement = parse_statement(notes)
    assert (statement.input, statement.examples, statement.time_limit) == ((), (), None)
    assert not statement.several_answers


def test_the_heading_of_an_example_may_be_inside_its_block():
    page = "<h3>Input</h3><p>One number.</p><h3>Output</h3><p>Its square.</p>"
    page += "<pre>\n<h3>Example</h3>\n<b>Input:</b>\n3\n\n<b>Output:</b>\n9\n</pre>"
    (example,) = parse_statement(page).examples
    assert (example.input, example.output) == ("3\n", "9\n")

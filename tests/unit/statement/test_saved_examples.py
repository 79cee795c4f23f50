"""Examples in statements as people and their tools save them."""

import pytest

from judge.model.statement import Paragraph, Verbatim
from judge.statement.reader import parse_statement

PLAIN = "Input\nOne integer n, and a row.\n\nOutput\nPrint the sum.\n\n"
PASTE = f"{PLAIN}Example\nInput\n2\n4 5\nOutput\n9\n"
MARKDOWN = "## Input\n\nOne integer $n$, and a row.\n\n## Output\n\nPrint the sum.\n\n"
HTML = "<h3>Input</h3><p>One integer, and a row.</p><h3>Output</h3><p>The sum.</p><h3>Example</h3>"
GIVEN, ANSWER = "```\n2\n4 5\n```\n", "```\n9\n```\n"


def marked(mark):
    return "".join(f"{mark}{line}".rstrip() + "\n" for line in PASTE.splitlines())


def annotated(table):
    return f"{MARKDOWN}## Sample Input\n```\n{table}\n```\n## Sample Output\n{ANSWER}"


@pytest.mark.parametrize(
    "text",
    [
        marked("// ") + "\nint main() {}\n",
        marked("# ") + "\n#include <cstdio>\n",
        marked("#") + "#!/bin/python3\n",
        marked("# // "),
        f"/**\n{marked(' * ')} */\nint n;\n",
        f"/* Fast. */\n/****\n{PASTE}****/\nint n;\n",
        f'import sys\n"""\n{PASTE}"""\nn = 1\n',
        f"{PASTE}'''\n",
        f"\n * Sums\n{PASTE} * ",
        annotated("STDIN\t\tFunction\n-----\t\t-----\n2\t\t\tn = 2\n4 5\trow = [4, 5]"),
        annotated("STDIN  Function\n-----  -----\n2   →  size 2\n4 5 row = [4,\n       5]"),
        f"{MARKDOWN}### Sample 1:\nInput\nOutput\n\n{GIVEN}\n{ANSWER}",
        f"{MARKDOWN}```input1|2\n2\n4 5\n```\n\n```output1\n9\n```\n\nAdd them.\n",
        f"{MARKDOWN}### Example 1:\n**Input:**  \n2  \n4 5  \n\n**Output:**  \n9\n",
        f"{HTML}<pre><b>Input:</b>\n2\n4 5\n\n<b>Output:</b>\n9\nExplanation:\nAdd them.</pre>",
        f"{PLAIN}Sample Input\n    2\n    4 5\nSample Output\n    9\n",
        f"{PLAIN}Sample Input\n\n2\n\n4 5\n\nSample Output\n\n9\n",
        "Example\nWith 1 and 2 it is 3.\n" + PASTE.replace("put\n", "put Format\n", 2),
    ],
)
def test_the_example_is_exact(text):
    statement = parse_statement(text)
    assert statement.examples == (("2\n4 5\n", "9\n"),)
    assert statement.input and not statement.has_unread_examples


def test_data_is_not_taken_for_comments():
    grid = "# # #\n" * 30 + "/*\nOutput\n*/\n"
    text = f"# Input\nA grid.\n# Output\nA count.\n# Sample Input\n```\n{grid}```\n"
    assert parse_statement(f"{text}# Sample Output\n{ANSWER}").examples == ((grid, "9\n"),)


@pytest.mark.parametrize(
    "text",
    [
        f"{PLAIN}Sample 1:\nInput\nOutput\n2\n4 5\n9\n",
        f"{MARKDOWN}## Sample Tests\n{GIVEN}",
        f"{MARKDOWN}## Sample Input\n\n1\n\n## Sample Output\n\n..\n##\n..\n",
    ],
)
def test_an_unclear_example_is_left_out_but_not_in_silence(text):
    statement = parse_statement(text)
    assert not statement.examples and statement.has_unread_examples


def test_scripts_on_their_own_lines_without_the_spaces_around_them():
    statement = parse_statement(
        "Constraints\n2≤M≤10\n5\n\n0≤B\nj\n\n ≤M\n"
        "Input\nM\nB\n1\n\n\n…\nB\nM\n\n\nOutput\nPrint the sum.\n"
    )
    assert [type(block) for block in statement.constraints] == [Paragraph, Paragraph]
    assert "10^{5}" in statement.constraints[0].text and "B_{j}" in statement.constraints[1].text
    assert statement.input == (Verbatim("M\nB_{1} … B_{M}"),)


@pytest.mark.parametrize("label", ["Output details", "OUTPUT DETAILS:", "Output explanation"])
def test_details_are_no_part_of_the_output(label):
    block = f"<b>Input:</b>\n2\n4 5\n\n<b>Output:</b>\n9\n\n<b>{label}</b>\nAdd them.\n"
    assert parse_statement(f"{HTML}<pre>{block}</pre>").examples == (("2\n4 5\n", "9\n"),)


def test_details_before_any_example_are_rules():
    statement = parse_statement(
        "## Input\nA row.\n### Input details\nIt is sorted.\n## Output\nA sum."
    )
    assert statement.input == (Paragraph("A row."), Paragraph("It is sorted."))


def test_a_sentence_that_is_set_as_a_heading_is_text():
    text = "## Input\n### Line 1: a word\n## Output\n### Print it twice, please.\n## My own way to do it.\nLoop."
    statement = parse_statement(text)
    assert statement.input == (Paragraph("Line 1: a word"),)
    assert statement.output == (Paragraph("Print it twice, please."),)


@pytest.mark.parametrize(
    ("written", "meant"),
    [("n < 2, 000", "$n < 2,000$"), (r"$fee\_paid \le \large 9$", r"$fee_{paid} \le 9$")],
)
def test_a_number_or_a_name_stays_whole(written, meant):
    assert parse_statement(f"## Input\nHere {written}.\n").input == (Paragraph(f"Here {meant}."),)


def test_a_block_may_start_with_its_own_heading():
    page = HTML + "<pre>Sample Input :<br>2<br>4 5<br><br></pre><pre>Sample Output :<br>9<br></pre>"
    statement = parse_statement(page + "<pre>Constraints :<br>1 &lt;= n &lt;= 7<br></pre>")
    assert [(own.input, own.output) for own in statement.examples] == [("2\n4 5\n", "9\n")]
    assert "7" in statement.constraints[0].text


def test_a_block_of_constraints_names_variables():
    page = "<h3>Input</h3><p>It has two values, K and L.</p><h3>Constraints</h3>"
    statement = parse_statement(page + "<pre>1 &lt;= K &lt;= 7\n2 &lt;= L &lt;= 9</pre>")
    assert "$K$ and $L$" in statement.input[0].text

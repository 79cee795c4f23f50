"""When a failure on a statement's example may be the example's fault."""

import pytest

from judge.judging.misread_signs import sign_of_misreading
from judge.model.problem import Checker
from judge.model.statement import Example, Paragraph, Statement
from judge.statement.reader import read_statement

INPUT = (Paragraph("The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 50$)."),)
OUTPUT = (Paragraph("Print the sum, or `No luck`."),)


@pytest.mark.parametrize(
    ("given", "answer", "output", "is_cut_out", "is_doubted"),
    [
        ("2 3", "5\nWe add them", "5", True, True),
        ("2 3", "5 (two and three)", "5", True, True),
        ("2 3", "5\nSolution", "5", True, True),
        ("ab", "5\n\nConcept", "5", True, True),
        ("2 3", "5\n*/", "5", True, True),
        ("2 3", "5\n\n6", "5\n6", True, True),
        ("2 3", "5\nWe add them", "5", False, False),
        ("2 3", "5\nWe add them", "4", True, False),
        ("2 3", "5\nWe add them", "", True, False),
        ("2 3", "5\n-6", "5", True, False),
        ("2 3", "5\nYes", "5", True, False),
        ("2 3", "5\nNo luck", "5", True, False),
        ("2 3", "#.\n.#", "#.", True, False),
        ("2 3", "5\n6", "5 6", True, False),
        ("2 3", "5", None, True, False),
        ("2 3\n\n4", "5", None, True, True),
        ("2 3 4", "5", "6", True, True),
        ("2 3 4", "5", "6", False, False),
        ("2 3  a = 2", "5", None, False, True),
        ("// 2 3", "5", None, False, True),
        ("2 3\nas shown below", "5", "6", False, True),
    ],
)
def test_only_evidence_puts_a_failure_in_doubt(given, answer, output, is_cut_out, is_doubted):
    example = Example(f"{given}\n", f"{answer}\n")
    statement = Statement(
        input=INPUT,
        output=OUTPUT,
        examples=(Example("1 1\n", "2\n"), example),
        cut_out_examples=frozenset([example] if is_cut_out else []),
    )
    assert bool(sign_of_misreading(statement, example, output, Checker())) == is_doubted


def test_an_output_that_was_cut_short_is_in_doubt(tmp_path):
    path = tmp_path / "a.md"
    path.write_text(
        "Input\nA number.\nOutput\nA report.\nSample Input\n1\nSample Output\n4\nAll is done.\n"
    )
    statement = read_statement(path)
    assert statement.examples == (("1\n", "4\n"),)
    for extra, is_doubted in (("All is done.", True), ("debug n", False)):
        sign = sign_of_misreading(statement, statement.examples[0], f"4\n{extra}\n", Checker())
        assert bool(sign) == is_doubted


def test_an_input_of_text_is_in_doubt_only_with_a_sentence_that_leads_in():
    for given, is_doubted in (("We pass in this list:\n", True), ("we like long walks\n", False)):
        example = Example(given, "1\n")
        statement = Statement(
            input=(Paragraph("Some text follows."),),
            examples=(example,),
            cut_out_examples=frozenset([example]),
        )
        assert bool(sign_of_misreading(statement, example, None, Checker())) == is_doubted

"""Case files, as the command meets them."""

import pytest
from driver import ECHO, SUM, within_megabytes

from judge.formats.project import ProjectFiles


def load(space, text, **files):
    space.write({"cases/p.yaml": text.encode() if isinstance(text, str) else text})
    space.write({f"cases/{name}": content for name, content in files.items()})
    return loaded(space).problem


def loaded(space):
    return ProjectFiles(space.root).load("p")


def test_a_long_text_that_many_cases_alias_is_held_once(space):
    text = "cases:\n- input: &big |\n" + f"    {'1' * 99}\n" * 20_000 + "- input: *big\n" * 3000
    outcome = space.problem(text).judge("list", prefix=within_megabytes(400))
    assert outcome.status == 0 and "3,001 cases" in outcome.out


@pytest.mark.parametrize(
    ("start", "item", "end"),
    [
        ("", "- a\n", ""),
        ("cases:\n", "- a\n", ""),
        ("cases:\n", "- {}\n", ""),
        ("cases: [", "[],", "]"),
        ("cases:\n- input:\n", "  - 1\n", ""),
    ],
)
def test_a_large_bad_file_is_refused_at_its_first_bad_item(space, start, item, end):
    space.problem((start + item * 4_000_000 + end).encode())
    outcome = space.judge("list", prefix=within_megabytes(400))
    assert outcome.status == 2 and outcome.err.startswith(
        ("error: cases/p.yaml:1:", "error: cases/p.yaml:2:")
    )


def test_a_refusal_has_status_2_and_no_traceback(space):
    outcome = space.problem("cases:\n- input: #..#\n", a_py=SUM).judge("run")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith("error: cases/p.yaml:2: 'input' has no value")
    assert "Traceback" not in outcome.err


def test_an_input_arrives_unstripped(space):
    cases = 'checker: exact\ncases:\n- input: |2\n      a \n    b\n  expected: "  a \\nb\\n"\n'
    cases += '- {input: "", expected: ""}\n- {input_from: raw.txt, expected: " x\\n\\ny"}\n'
    space.problem(cases, echo_py=ECHO).write({"cases/raw.txt": b"\xef\xbb\xbf x\r\n\r\ny"})
    assert space.run().verdicts == {"echo": "AC AC AC"}

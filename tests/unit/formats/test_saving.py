"""A saved case reads back as it was, and the file keeps what it held."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.content import Bytes
from judge.formats.project import ProjectFiles
from judge.formats.saving import save_case
from judge.model.problem import Case
from judge.planning.choosing import Criteria, select


def save(space, case):
    project = ProjectFiles(space.root)
    save_case(select(project, Criteria(("p",)))[0].home_for_saving(project), case)
    return {case.name: case for case in ProjectFiles(space.root).load("p").problem.cases}


@pytest.mark.parametrize(
    "before",
    [
        "# mine",
        "cases:  # mine\n",
        "cases: []  # mine\n",
        "cases: [{input: x}]  # mine\n",
        "cases:\n- input: x  # mine",
        "cases:\n    # mine\n    - input: x\n      expected: |\n        y",
        "cases:\n  - input: |+  # mine\n      x\n\n...\n",
        "\ufeffcases:\r\n  - input: x  # mine\r\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_saving_keeps_what_the_file_holds(space, before, encoding):
    data = (before if encoding == "utf-8" else before.lstrip("\ufeff")).encode(encoding)
    space.write({"cases/p/regressions.yaml": data})
    old = [(case.input, case.expected) for case in ProjectFiles(space.root).load("p").problem.cases]
    cases = save(space, Case("new", Bytes(b"#\n #\n")))
    assert cases.pop("new").input.read() == b"#\n #\n"
    assert [(case.input, case.expected) for case in cases.values()] == old
    assert "# mine" in (space.root / "cases/p/regressions.yaml").read_bytes().decode(encoding)


PIECES = [
    b" ",
    b"\n",
    b"\r",
    b"#",
    b"a",
    b"-1",
    b":",
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"\0",
    b"x" * 5000,
]
ANY_BYTES = (
    st.lists(st.sampled_from(PIECES)).map(b"".join) | st.binary() | st.text().map(str.encode)
)


@settings(max_examples=50)
@given(ANY_BYTES, ANY_BYTES, st.booleans())
def test_anything_saved_reads_back_exactly(space, text, answer, ended):
    text, answer = (data + b"\n" * ended for data in (text, answer))
    space.write({"cases/p/regressions.yaml": ""})
    case = save(space, Case("new", Bytes(text), {None: Bytes(answer)}))["new"]
    assert (case.input.read(), case.expected[None].read()) == (text, answer)
    assert len(space.read("cases/p/regressions.yaml")) < 40_000

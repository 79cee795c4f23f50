"""How the folder that `--cases` names is read."""

from pathlib import Path

import pytest
from driver import SUM

from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select


@pytest.fixture
def read(space, monkeypatch):
    """Writes files. It gives each case's input and answer, and the complaints about other files."""
    monkeypatch.chdir(space.root)

    def read(files, folder):
        space.write({"a.py": SUM, **files})
        criteria = Criteria(solutions=("a.py",), other_cases=Path(folder))
        (selection,) = select(ProjectFiles.find(), criteria)
        cases = [(case.input.read(), case.expected[None].read()) for case in selection.cases]
        return cases, " ".join([*selection.warnings, *(gap.text for gap in selection.gaps)])

    return read


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ("in/1.in", "out/1.out"),
        ("1.in", "1.sol"),
        ("01", "01.a"),
        ("input/1.txt", "output/1.txt"),
        ("input1.txt", "output1.txt"),
        ("input/input00.txt", "output/output00.txt"),
        ("in1.txt", "ans1.txt"),
        ("1/input.txt", "1/output.txt"),
        ("input.txt", "output.txt"),
        ("a_input0.txt", "a_output0.txt"),
        ("cow.in.1a", "cow.out.1a"),
        ("001.dat", "001.ans"),
        ("1.in", "1.expected"),
        ("I.1", "O.1"),
        ("1.stdin", "1.stdout"),
        ("input2.txt", "expected_output2.txt"),
    ],
)
def test_every_usual_way_to_name_a_pair_is_read(read, given, answer):
    assert read({f"t/{given}": "2 3", f"t/{answer}": "5"}, "t") == ([(b"2 3", b"5")], "")


@pytest.mark.parametrize(
    ("files", "phrase"),
    [
        ({"1.res": "9"}, "1.res is ignored: it differs from 1.out"),
        ({"1.expected": "5", "input_format.txt": "a b", "output_format.txt": "Their sum"}, None),
        ({"2.in.gz": "", "2.out.gz": ""}, "2.in.gz is ignored: it looks like half of a case"),
        ({"sum.i2": "", "sum.o2": ""}, "sum.i2 is ignored"),
        ({"1.sol": "5", "1.png": "", "1.md": "", "words2.txt": ""}, None),
    ],
)
def test_files_beside_a_case(read, files, phrase):
    cases, complaints = read({"1.in": "2 3", "1.out": "5", **files}, ".")
    assert cases == [(b"2 3", b"5")] and (phrase in complaints if phrase else not complaints)

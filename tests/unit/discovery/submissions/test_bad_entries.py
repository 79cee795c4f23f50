"""An entry of a class's zip that cannot be unpacked affects only its own author's row."""

import pytest
from driver import SUM
from grading import WRONG, rows_of, selected, zipped

from judge import archive
from judge.discovery.submissions.files import SentFiles, unpacked
from judge.errors import JudgeError

OTHERS = {"bo/a.py": SUM, "cy/a.py": WRONG}
BAD = {  # What ann sent beside her program, and words of her note.
    "a way out": ({"ann/../../x.py": "1"}, "would leave"),
    "a way to another author": ({"ann/../bo/a.py": "1"}, "would leave"),
    "too deep": ({"ann/" + "d/" * 70 + "x.py": "1"}, "nested deeper"),
    "a long name": ({f"ann/{'é' * 200}.py": "1"}, "name"),
    "a file as a folder": ({"ann/p.py/x.py": "1"}, "clashes"),
    "too many files": ({f"ann/data/{n}.txt": "" for n in range(200)}, "too large"),
}


@pytest.mark.parametrize("top", ["", "class/"])
@pytest.mark.parametrize("shape", BAD)
def test_the_other_authors_are_judged(space, monkeypatch, shape, top):
    monkeypatch.setattr(archive, "MOST_ENTRIES", 100)
    files, words = BAD[shape]
    files = {"ann/p.py": SUM} | files | OTHERS
    (chosen,) = selected(space, {top + name: text for name, text in files.items()})
    assert rows_of(chosen) == {"ann": "sum?", "bo": "sum", "cy": "wrong"}
    assert words in chosen.solutions[0].submission.doubt


def encrypted(files):
    """Mark the first file of a zip as encrypted."""
    data = bytearray(zipped(files))
    data[data.index(b"PK\1\2") + 8] |= 1
    return bytes(data)


def test_an_encrypted_file_is_its_authors_row_unless_there_is_nothing_else(space):
    (chosen,) = selected(space, encrypted({"ann.py": SUM} | OTHERS))
    assert rows_of(chosen) == {"ann": "nothing", "bo": "sum", "cy": "wrong"}
    assert "encrypted" in chosen.solutions[0].obstacle
    with pytest.raises(JudgeError, match="encrypted"):
        selected(space, encrypted({"ann.py": SUM}))


def test_an_entry_with_no_name_is_marked_inside_the_folder(space):
    space.write({"a.zip": encrypted({"/": ""} | OTHERS)})
    top = unpacked(space.root / "a.zip")
    assert "encrypted" in archive.why_left_out(top / "(no name)")


def test_a_path_from_the_root_joins_no_author(space):
    (chosen,) = selected(space, {"/bo/a.py": "1", "../cy.py": "1"} | OTHERS)
    found = rows_of(chosen)
    assert (found.pop("bo"), found.pop("cy"), *found.values()) == ("sum", "wrong", *["nothing"] * 2)


def test_only_what_takes_most_of_the_room_is_left_out(space):
    files = {"ann/big.txt": "x" * 5000, "ann/p.py": SUM} | OTHERS
    space.write({"a.zip": zipped(files), "b.zip": zipped({f"{n}.py": "x" * 400 for n in range(9)})})
    sent, top = SentFiles(), unpacked(space.root / "a.zip", 1000)
    sent.add(top.relative_to(top), top)
    assert sorted(map(str, sent.by_name)) == ["ann/p.py", *OTHERS] and len(sent.faults) == 1
    with pytest.raises(JudgeError, match="limit"):
        unpacked(space.root / "b.zip", 1000)

"""Reading other tools' files into a project."""

import json
import os
import stat

import pytest
from imports import URL, companion, problems, texts, write_zip

from judge import archive
from judge.errors import JudgeError
from judge.workflows.importing import import_file

LINK = stat.S_IFLNK | 0o777


def imported(space, file, name=None):
    """Import a file, and give the warnings."""
    found = import_file(space.root, space.root / file, name)
    return " ".join(warning for problem in found for warning in problem.warnings)


def import_json(space, value, name=None):
    return imported(space.write({"p.json": json.dumps(value)}), "p.json", name)


def refusal(space, file):
    with pytest.raises(JudgeError) as error:
        imported(space, file)
    assert error.value.place.path == space.root / file and os.listdir(space.root) == [file]
    return str(error.value)


@pytest.mark.parametrize("name", ["../x", "_x", ".x", "a/b", "", "x.yaml"])
def test_a_chosen_name_must_be_safe(space, name):
    with pytest.raises(JudgeError, match="cannot be a problem's name"):
        import_json(space, companion(), name)


def test_every_text_reads_back_exactly(space):
    awkward = ["  #\n###\n", "#..#\n", "007\n", "007", "", "\n", "\n\na\n\n", "a\r\nb\r\n", "a\r", " \n", "a\tb \n", "\ufeffx", "\ufeffx\n", "\0\x1b\n", "é😀\u2028\x85\n", "---\n", "- a: [b]\n", '""\n', "1 2\r\n" * 100_000]  # fmt: skip
    pairs = [(given, wanted) for given in awkward for wanted in (given, "5\n")]
    pairs += [("5\n", wanted) for wanted in awkward]
    import_json(space, companion(tests=pairs))
    wanted = [(a.encode(), b.encode()) if b else (a.encode(),) for a, b in pairs]
    assert list(texts(space, "a-sum").values()) == wanted
    assert len(space.read("cases/a-sum.yaml")) < 10_000


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../../up", "up"),
        ("_.hidden\nparts: 2\0", "hidden-parts-2"),
        ("Żółć Straße", "zolc-strasse"),
        ("A. 西瓜", "4-problem-a"),
        ("x" * 300, "x" * 40),
    ],
)
def test_any_title_gets_a_safe_name(space, title, name):
    import_json(space, companion(title))
    assert problems(space) == [name]
    assert texts(space, name) == {"sample-1": (b"2 3\n", b"5\n")}


def test_problems_with_one_name_all_arrive(space):
    space.write({"cases/a-sum.yml": "title: Mine\n"})
    import_json(space, [companion(), companion(url=URL + "2"), companion()])
    assert problems(space) == ["a-sum", "a-sum-2", "a-sum-3"]


def test_only_plain_file_names_become_settings(space):
    files = {
        "input": {"type": "file", "fileName": "sum.in"},
        "output": {"type": "file", "fileName": "../x"},
    }
    warnings = import_json(space, companion(timeLimit=0, **files))
    written = space.read("cases/a-sum.yaml")
    assert "input_file: sum.in\n" in written
    assert "output_file" not in written and "output_file is left out" in warnings
    assert "time_limit" not in written and "out of range" in warnings


def test_interactive_samples_are_not_cases(space):
    warnings = import_json(
        space, companion(tests=[("1\n\n2\n", "? 1\n"), ("3", "4\n" * 5000)], interactive=True)
    )
    assert "interactor:" in warnings and "interactor:" in space.read("cases/a-sum.yaml")
    assert texts(space, "a-sum") == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_prob_file_from_windows(space, encoding):
    space.write({"a.prob": json.dumps(companion(url="C:\\a.cpp")).encode(encoding)})
    imported(space, "a.prob")
    assert texts(space, "a-sum") == {"sample-1": (b"2 3\n", b"5\n")}


def test_a_codingame_export(space):
    tests = [
        {"title": title, "testIn": " #\n##", "testOut": "007"}
        for title in ("Easy", {"1": "Facile", "2": "Easy"})
    ]
    import_json(space, {"title": "Shapes", "lastVersion": {"data": {"testCases": tests}}})
    assert texts(space, "shapes") == dict.fromkeys(["easy", "easy-2"], (b" #\n##", b"007"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"tests": }', "bad:2: not valid JSON"),
        (b"\xff\xfe{", "not valid UTF-16"),
        pytest.param(b"[" * 100_000, "nested too deep", id="deep"),
        (b"{}", "is not a problem"),
        (b'[{"tests": []}, {"tests": [{"input": 5}]}]', "got `float` - at `$[1].tests[0].input`"),
        (b'{"tests": [{"input": "\\ud800"}]}', "surrogate pair is not text - at `$.tests[0]`"),
        (b'{"tests": [], "timeLimit": "1s"}', "got `str` - at `$.timeLimit`"),
        (b'{"tests": [{}]}', "missing required field `input` - at `$.tests[0]`"),
        (b'{"lastVersion": {"data": {"testCases": [[]]}}}', "at `$.lastVersion.data.testCases[0]`"),
        (b"[]", "empty list"),
        (b"PK\3\4 cut short", "corrupt"),
    ],
)
def test_a_bad_file_is_explained_and_adds_nothing(space, data, message):
    assert message in refusal(space.write({"bad": data}), "bad")


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("{}.in", "{}.out"),
        ("top/data/{}.in", "top/data/{}.ans"),
        ("input/input{}.txt", "output/output{}.txt"),
        ("t\\in\\{}.txt", "t\\out\\{}.txt"),
    ],
)
def test_the_usual_names_in_a_zip(space, given, wanted):
    cases = {"2": (b"2 3\n", b"5\n"), "10": (b"\xff" * 9000, b"1")}
    files = {
        form.format(name): pair[at]
        for name, pair in cases.items()
        for at, form in enumerate((given, wanted))
    }
    files |= {"__MACOSX/3.in": "", ".DS_Store": ""}
    assert imported(space, write_zip(space.root / "sum.zip", files)) == ""
    assert list(texts(space, "sum").items()) == list(cases.items())
    imported(space, write_zip(space.root / "sum (1).zip", files))
    assert problems(space) == ["sum"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../x.in": ""}, "would leave the folder"),
        ({"a.in": ("../x", LINK)}, "could leave the folder"),
        ({"a": ("b/..", LINK), "b": (".", LINK)}, "could leave the folder"),
        ({"d/": "", "a": ("d", LINK), "a/x.in": ""}, "through a link"),
        ({"a": ("b", LINK), "./a": ""}, "same name"),
        ({"a.in": "", "a.out": "1", "a.ans": "2"}, "differ"),
        ({"a.in": b"\xff\xfex"}, "a.in: it starts like UTF-16"),
        ({"notes.md": ""}, "no cases"),
    ],
)
def test_bad_zips_are_refused(space, files, message):
    write_zip(space.root / "z.zip", files)
    assert message in refusal(space, "z.zip")


def test_an_encrypted_zip_is_refused(space):
    data = bytearray(write_zip(space.root / "z.zip", {"a.in": "1"}).read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    assert "is encrypted" in refusal(space.write({"z.zip": bytes(data)}), "z.zip")


def test_unpacking_keeps_inner_links_and_the_executable_bit(tmp_path):
    files = {"run": ("x", 0o755), "data": "y", "d/link": ("../data", LINK)}
    archive.unpack(write_zip(tmp_path / "z.zip", files), tmp_path)
    assert os.access(tmp_path / "run", os.X_OK) and not os.access(tmp_path / "data", os.X_OK)
    assert (tmp_path / "d/link").read_text() == "y"


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ENTRIES"])
def test_unpacking_stops_at_its_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(JudgeError, match="limit"):
        archive.unpack(write_zip(tmp_path / "z.zip", {"a": "1", "b": "2"}), tmp_path / "out")


def test_what_a_cph_file_leaves_unchecked_is_warned_of(space):
    problem = companion(tests=[("1 1\n", "")], customCheckerPath="/home/me/check.py")
    warnings = import_json(space, problem)
    assert "check.py, is not imported" in warnings and "1 sample came with no" in warnings
    assert texts(space, "a-sum") == {"sample-1": (b"1 1\n",)}

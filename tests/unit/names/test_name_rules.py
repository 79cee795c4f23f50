"""The rules for names, which every way of finding files shares."""

import zipfile
from pathlib import Path

import pytest

from judge.formats.project import ProjectFiles
from judge.names.cases import find_cases
from judge.names.folders import is_build_folder, own_files
from judge.names.sources import Purpose, is_aside, source_name
from judge.planning.choosing import Criteria, select
from judge.workflows.importing import import_file


@pytest.mark.parametrize(
    ("stems", "purpose", "problem"),
    [
        ("a A a_fast a-v2 sol_a a.old", Purpose.SOLUTION, "a"),
        ("main Main sol2 main_v2 index", Purpose.SOLUTION, None),
        ("a_brute brute-a a_correct", Purpose.BRUTE_FORCE, "a"),
        ("naive brute_slow bruteforce", Purpose.BRUTE_FORCE, None),
        ("a_gen gen_a a_generate", Purpose.GENERATOR, "a"),
        ("gen2 generator generate_tests", Purpose.GENERATOR, None),
        ("check chk scorer spj", Purpose.CHECKER, None),
        ("a_validator", Purpose.VALIDATOR, "a"),
        ("interactor", Purpose.INTERACTOR, None),
        ("template testing-tool run_tests skeleton", Purpose.DEVELOPMENT, None),
        ("DayTemplate day_tester", Purpose.DEVELOPMENT, "day"),
        ("day10viz Day10Visualizer day10_bench", Purpose.UTILITY, "day10"),
        ("run setup utils", Purpose.UTILITY, None),
    ],
)
def test_what_a_sources_name_says(stems, purpose, problem):
    for name in map(source_name, stems.split()):
        assert (name.purpose, None if name.is_generic else name.problem) == (purpose, problem)


@pytest.mark.parametrize(
    "stem", ["generate_parentheses", "build_tree", "workbench", "CheckSum", "genome", "run_length"]
)
def test_a_name_that_only_holds_a_tools_word_is_a_problems(stem):
    assert source_name(stem) == (stem.lower(), Purpose.SOLUTION, False)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("tests/day1.py", True),
        ("day1_test.go", True),
        ("_template/day1.py", True),
        ("day1/gen.py", True),
        ("day1/visualize.py", True),
        ("day15_generator.py", False),
        ("day1/main.py", False),
    ],
)
def test_what_lies_aside_in_a_repository(path, expected):
    assert is_aside(path) == expected


@pytest.mark.parametrize(
    "cases",
    [
        "2: 2.in 2.out, 10: 10.in 10.ans",
        "1: 1.inp 1.ref",
        "1: in/1.txt out/1.txt",
        "1: input/input1.txt output/output1.txt",
        "2: input2.txt expected_output2.txt",
        "01: 01 01.a",
        "1: I.1 O.1",
        "cow.1: cow.in.1 cow.out.1",
        "1: 1.in 1.out, 1.txt: in1.txt out1.txt",
        "1: 1.in 1.out, input1: input1.in input1.out",
        "1.txt: 1.in.txt 1.out, in/1: in/1.in",
        "1: 1.in 1.out, in/1: in/1.in out/1.out",
        "case: input.txt expected.txt",
    ],
)
def test_inputs_are_paired_with_their_answers(cases):
    names = [word.rstrip(",") for word in cases.split() if not word.endswith(":")]
    others = ["input.py", "output.cpp", "input_format.txt", "notes.txt"]
    found = find_cases({name: Path(name) for name in (*others, *reversed(names))})
    shown = (f"{case.name}: {' '.join(map(str, case.inputs + case.answers))}" for case in found)
    assert ", ".join(shown) == cases


@pytest.mark.parametrize(
    ("names", "likely"),
    [
        ("1.in 1.out", "1.out"),
        ("1.in 1.out 1.ans", "1.ans"),
        ("1.in 1.out 1.ref", "1.ref"),
        ("input.txt output.txt", ""),
        ("input.txt output.txt expected_output.txt", "expected_output.txt"),
    ],
)
def test_an_output_gives_way_to_an_answer(names, likely):
    (case,) = find_cases({name: Path(name) for name in names.split()})
    assert list(map(str, case.likely_answers)) == likely.split()


def test_a_search_skips_junk_and_libraries_but_not_what_may_be_loaded(space):
    own = ["a.py", "out/1.txt", "vendor/lib.h"]
    skipped = (
        ".git/x __MACOSX/a.py Thumbs.db 1.in:Zone.Identifier node_modules/x.js e/pyvenv.cfg e/x"
    )
    space.write(dict.fromkeys([*own, *skipped.split()], ""))
    assert [str(file.relative_to(space.root)) for file in own_files(space.root)] == own
    assert all(map(is_build_folder, ("out", "vendor", "node_modules"))) and not is_build_folder(
        "src"
    )


@pytest.mark.parametrize(
    "names",
    [
        "1.in 1.out 2.in 2.ref",
        "in/1.txt out/1.txt",
        "1.in 1.out in1.txt out1.txt",
        "1.in 1.out input1.in input1.out",
        "01 01.a",
    ],
)
def test_every_way_in_finds_the_same_cases(space, monkeypatch, names):
    files = {name: name for name in names.split()} | {"__MACOSX/9.in": "", "Thumbs.db": ""}
    for top in ("flat", "project/cases/p"):
        space.write({f"{top}/{name}": text for name, text in files.items()})
    space.write({"flat/main.py": "print(1)"})
    with zipfile.ZipFile(space.root / "p.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    list(import_file(space.root / "imported", space.root / "p.zip", None))
    for way in ("flat", "project", "imported"):
        monkeypatch.chdir(space.root / way)
        (selection,) = select(ProjectFiles.find(), Criteria())
        texts = (text for case in selection.cases for text in (case.input, case.expected[None]))
        assert " ".join(text.read().decode() for text in texts) == names, way

"""Which cases a source gets in a folder with no project."""

import json

import pytest
from driver import SUM

from judge.errors import JudgeError
from judge.formats.project import ProjectFiles
from judge.names.sources import source_name
from judge.planning.choosing import Criteria, select

PROB = json.dumps({"name": "A", "timeLimit": 1500, "tests": [{"input": "1\n", "output": "2\n"}]})


@pytest.fixture
def chosen(space, monkeypatch):
    """Writes files, each holding its own name, and selects the targets."""
    monkeypatch.chdir(space.root)

    def choose(names, *targets, files=(), **criteria):
        space.write({name: SUM if name.endswith(".py") else name for name in names.split()})
        space.write(dict(files))
        return select(ProjectFiles.find(), Criteria(targets, **criteria))

    return choose


def texts(selection):
    pairs = ((case.input, *case.expected.values()) for case in selection.cases)
    return " ".join(text.read().decode() for pair in pairs for text in pair)


def inputs(selections):
    return {
        " ".join(solution.path.name for solution in selection.solutions): " ".join(
            case.input.read().decode() for case in selection.cases
        )
        for selection in selections
    }


@pytest.mark.parametrize(
    "layout",
    [
        "a1.in a1.out a2.in a2.ans a10.in a10.out",
        "a.in a.out",
        "A-1.in A-1.ans",
        "a_input0.txt a_output0.txt a_input1.txt a_output1.txt",
        "a.in1 a.ans1",
        "in1.txt ans1.txt in2.txt out2.txt",
        "1.in 1.out in1.txt out1.txt",
        "input.txt expected_output.txt",
        "test/sample-1.in test/sample-1.out",
        "tests/a1.in tests/a1.out",
        "tests/a/1.in tests/a/1.out",
        "tests/large.in tests/large.out",
        "in/1.txt out/1.txt",
        "a/1.in a/1.out",
        "a/test/sample-1.in a/test/sample-1.out",
    ],
)
@pytest.mark.parametrize("targets", [(), ("a.py",), ("a",)])
def test_each_layout(chosen, layout, targets):
    (selection,) = chosen(f"a.py {layout}", *targets)
    assert texts(selection) == layout and not selection.warnings
    assert layout.split()[0] in selection.notes[0]


def test_cph_gives_cases_and_limits(chosen):
    other = PROB.replace("1500", "750")
    files = {".cph/.a.py_0f.prob": PROB, ".cph/.ab.py_0f.prob": other}
    first, second = chosen("a.py ab.py", files=files)
    assert texts(first) == "1\n 2\n" and ".cph/" in first.notes[0]
    assert [one.cases[0].limits.time for one in (first, second)] == [1.5, 0.75]


@pytest.mark.parametrize(
    ("names", "pairing"),
    [
        (
            "a.py b.py ab.py a1.in b1.in ab1.in",
            {"a.py": "a1.in", "ab.py": "ab1.in", "b.py": "b1.in"},
        ),
        ("a.py a1.in b1.in ab1.in ab.in test/b2.in", {"a.py": "a1.in"}),
        ("a.py a_b.py a_1.in a_b_1.in", {"a.py": "a_1.in", "a_b.py": "a_b_1.in"}),
        ("c1.py c2.py c11.in c21.in", {"c1.py": "c11.in", "c2.py": "c21.in"}),
        ("day1.py day1.in day10.in", {"day1.py": "day1.in"}),
        ("a.py a.cpp a_slow.py a_gen.py template.cpp a1.in", {"a.cpp a.py a_slow.py": "a1.in"}),
        ("a.py b.py brute.py a1.in 1.in", {"a.py": "a1.in"}),
        ("a.py main.py a1.in", {"a.py": "a1.in"}),
        ("main.py brute_slow.py tester.py 1.in", {"brute_slow.py main.py": "1.in"}),
        ("code.py code_slow.py b.py code1.in", {"code.py code_slow.py": "code1.in"}),
        ("main.py brute.py gen.py run.sh hello1.in", {"brute.py main.py": "hello1.in"}),
        ("old_maid.py old_maid1.in", {"old_maid.py": "old_maid1.in"}),
        ("park_bench.py b.py park_bench1.in", {"park_bench.py": "park_bench1.in"}),
        ("a.py a_gen.py a_gen1.in", {"a.py": "a_gen1.in"}),
        ("a.py run.py plot.py utils.py 1.in", {"a.py": "1.in"}),
        ("run.py 1.in", {"run.py": "1.in"}),
    ],
)
def test_each_source_gets_only_its_own_cases(chosen, names, pairing):
    assert inputs(chosen(names)) == pairing


@pytest.mark.parametrize(
    ("names", "targets", "words"),
    [
        ("a.py b1.in ab1.in tests/b2.in", ["a.py"], "no cases"),
        ("a.py b.py a1.in", ["a.py", "b.py"], "b.py: the judge found no cases"),
        ("a.py b.py 1.in 1.out", [], "do not say whose"),
        ("a.py b.py c.py test/1.in", [], r"judge run \w\.py$"),
        ("A/main.py A/1.in B/main.py B/1.in", [], "judge run A$"),
        ("main.py x.py y.py base.in base.ans new.in new.ans", ["main.py"], "base.in, new.in"),
        ("main.py a1.in a1.out b1.in b1.out", ["main.py"], "a1.in, b1.in"),
    ],
)
def test_no_cases_is_an_error(chosen, names, targets, words):
    with pytest.raises(JudgeError, match=words):
        chosen(names, *targets)


@pytest.mark.parametrize("source", ["main.py", "adder.py"])
@pytest.mark.parametrize("is_named", [False, True])
def test_the_only_source_takes_pairs_of_any_name(chosen, source, is_named):
    pairs = "base.in base.ans new.in new.ans"
    (selection,) = chosen(f"{source} {pairs}", *[source] * is_named)
    assert texts(selection) == pairs


def test_unnamed_cases_go_to_the_source_that_is_named_after_the_folder(chosen):
    (selection,) = chosen("sieves/sieve.py sieves/try.py sieves/1.in", "sieves")
    assert inputs([selection]) == {"sieve.py": "sieves/1.in"}
    assert [gap.text.split()[0] for gap in selection.gaps] == ["sieves/try.py"]


def test_a_named_source_takes_cases_that_have_no_owner(chosen):
    assert inputs(chosen("a.py b.py a1.in 1.in", "b.py")) == {"b.py": "1.in"}


def test_a_named_source_with_no_cases_joins_the_one_that_has_some(chosen):
    assert inputs(chosen("a.py new.py a1.in", "a.py", "new.py")) == {"a.py new.py": "a1.in"}


@pytest.mark.parametrize(
    ("names", "targets", "ignored"),
    [
        ("a.py b.py a1.in", [], "b.py"),
        ("a.py a1.in b1.in b1.out", [], "b1.in"),
        ("a.py b.py a1.in 1.in 1.out", ["a.py"], "1.in"),
        ("a.py a2.py a1.in a2.in", ["a.py"], "a2.in"),
        ("a.py a1.in a2.out", ["a.py"], "a2.out"),
        ("a.py a1.in big.in big.out", ["a.py"], "big.in"),
        ("a.py a1.in abig.in abig.out", ["a"], "abig.in"),
        ("a.py a1.in b1.in b1.out", ["a.py"], "b1.in"),
        ("a.py b.py a1.in edge1.in edge1.out d1.in d1.out", ["a.py"], "edge1.in"),
        ("a.py in out in2 out2", ["a.py"], "in"),
        ("a.py in out in2 out2", [], "in"),
        ("a.py a1.py a2.in a10.in a1-1.in", ["a.py"], "a10.in"),
        ("a.py a1.py a2_1.in a1_1.in", ["a.py"], "a1_1.in"),
    ],
)
def test_what_is_left_out_gets_a_warning(chosen, names, targets, ignored):
    (warning,) = chosen(names, *targets)[0].warnings
    assert warning.startswith(f"{ignored} is ignored")


@pytest.mark.parametrize(
    ("names", "files", "taken"),
    [
        ("a.py input.txt output.txt", {}, "input.txt"),
        ("a.py a.in1 a.out1 a.ans1", {}, "a.in1 a.ans1"),
        ("a.in a.out", {"a.c": 'freopen("a.out", "w", stdout);'}, "a.in"),
        ("cow.in cow.out", {"cow.cpp": 'f(s + ".out"); setIO("cow");'}, "cow.in"),
        ("cow.in cow.out", {"cow.py": 's = "cow"; open(f"{s}.out", "w")'}, "cow.in"),
        ("cow.in cow.out", {"cow.py": "open('%s.out' % 'cow', 'w')"}, "cow.in"),
        ("cow.in cow.out", {"cow.py": "open('cow.in'.replace('.in', '.out'), 'w')"}, "cow.in"),
        ("cow.in cow.out", {"cow.py": "open(__file__[:-3] + '.out', 'w')"}, "cow.in"),
        ("cow.in cow.out", {"cow.c": '#define file(x) f(#x".out");\nfile(cow);'}, "cow.in"),
        ("a.in a.out", {"a.c": '#define see(x) f(#x);\nsee(a); g(s + ".out");'}, "a.in a.out"),
        ("a.in a.out", {"a.c": '// freopen("a.out", "w", stdout);'}, "a.in"),
        ("a.py a.in", {"a.out": b"\x7fELF"}, "a.in"),
        ("cow.py cow.in", {"cow.out": b"\xcf\xfa\xed\xfe\x0c"}, "cow.in"),
        ("cow.py cow.in", {"cow.out": b"MZ\x90\0\3"}, "cow.in"),
    ],
)
def test_a_leftover_from_a_run_by_hand_is_no_answer(chosen, names, files, taken):
    assert texts(chosen(names, files=files)[0]) == taken


def test_a_yaml_file_gives_settings_and_cases(chosen):
    files = {"a.yaml": "time_limit: 2s\ncases: [{input: x, expected: y}]"}
    (selection,) = chosen("a.py a1.in", files=files)
    assert [(case.name, case.limits.time) for case in selection.cases] == [("1", 2), ("a1", 2)]


def test_own_cases_serve_inside_a_project_that_cannot_tell_the_problem(chosen):
    files = {"cases/p.yaml": "cases: []", "cases/q.yaml": "cases: []"}
    assert inputs(chosen("x/a.py x/a1.in", "x/a.py", files=files)) == {"a.py": "x/a1.in"}


@pytest.mark.parametrize("names", ["a.py a1.in input.txt", "a.py b.py a1.in input.txt"])
def test_a_plain_input_that_is_not_run_gets_a_note(chosen, names):
    (selection,) = chosen(names, "a.py")
    assert selection.notes[1].startswith("input.txt is ignored") and not selection.warnings


def test_a_pair_that_the_yaml_file_names_gets_no_warning(chosen):
    files = {"a.yaml": "cases: [{input_from: big.in, expected_from: big.out}]"}
    assert not chosen("a.py big.in big.out", "a.py", files=files)[0].warnings


@pytest.mark.parametrize("targets", [(), ("x.c",)])
def test_a_source_gets_the_input_that_it_opens(chosen, targets):
    files = {"x.c": 'freopen("rental.in", "r", stdin);', "y.c": '// freopen("rental.in");'}
    assert inputs(chosen("rental.in rental.ans", *targets, files=files)) == {"x.c": "rental.in"}


def test_an_input_that_every_source_opens_belongs_to_none(chosen):
    files = dict.fromkeys(("x.c", "y.c"), 'freopen("local.in", "r", stdin);')
    assert inputs(chosen("x1.in local.in", files=files)) == {"x.c": "x1.in"}


@pytest.mark.parametrize("targets", [(), ("a",), ("a.py",)])
def test_a_source_of_no_problem_is_listed_as_ignored(chosen, targets):
    selection = chosen("a.py b.py naive.py a1.in b1.in", *targets)[0]
    assert [one.path.name for one in selection.ignored] == ["naive.py"]


@pytest.mark.parametrize(
    ("names", "target", "new"),
    [
        ("c.py c1.py", "c.py", "c-1.in"),
        ("c.py c1.py c-1.py", "c.py", "c-2.in"),
        ("a.py a2.py a1.in a1.out", "a.py", "a-1.in"),
        ("a.py a1.py a9.in a9.out a2.py a1.in", "a.py", "a-1.in"),
        ("a.py b.py test/sample-1.in test/sample-1.out", "b.py", "b1.in"),
        ("a.py test/sample-1.in test/sample-1.out", "a.py", "test/sample-2.in"),
        ("a.py b.py b/1.in b/1.out", "b.py", "b/2.in"),
        ("main.py hello1.in hello1.out", "main.py", "hello2.in"),
        ("a.py b.py test.py", "test.py", "test1.in"),
    ],
)
def test_a_new_case_gets_a_name_that_its_source_owns(chosen, space, names, target, new):
    (selection,) = chosen(names, target, as_one=True)
    assert selection.home.next_pair()[0] == space.root / new
    assert new in inputs(chosen(new, target))[target].split()


@pytest.mark.parametrize("targets", [["A"], ["A", "B/"]])
def test_a_named_folder_is_judged_as_the_current_one_is(chosen, targets):
    selections = chosen("A/main.py A/1.in B/main.py B/1.in", *targets)
    assert [
        (selection.name, len(selection.solutions), texts(selection)) for selection in selections
    ] == [(target[0], 1, f"{target[0]}/1.in") for target in targets]


def test_a_new_case_is_refused_if_its_name_could_not_tell_its_source(chosen):
    (selection,) = chosen("answer.py b.py", "answer.py", as_one=True)
    with pytest.raises(JudgeError, match="Give --name"):
        selection.home.next_pair()


@pytest.mark.parametrize(
    ("names", "files", "missed"),
    [
        ("a.py a1.in a1.out a2.out", {"a2.out": "a1.out"}, "a2.out"),
        ("a.py a1.in a1.out a.out", {}, "a.out"),
        ("a.py a1.in a1.out big.ans", {}, "big.ans"),
        ("a.py a1.in a1.out edge2.out", {}, "edge2.out"),
        ("a.py a1.in a1.out expected.txt", {}, "expected.txt"),
        ("a.py a_slow.py a1.in a1.out a2.in a2.otu", {}, "a2.otu"),
        ("a.py a1.in a1.out a2.inn a2.out", {}, "a2.out"),
        ("a.py a1.in a1.out interactor.cpp", {}, "interactor.cpp"),
        ("a.py a1.in a1.out checker.cpp", {}, "checker.cpp"),
        ("a.py a1.in a1.out", {"check.cpp": '#include "testlib.h"'}, "check.cpp"),
    ],
)
@pytest.mark.parametrize("targets", [(), ("a.py",)])
def test_a_likely_promise_that_is_not_run_is_a_gap(chosen, names, files, missed, targets):
    (gap,) = chosen(names, *targets, files=files)[0].gaps
    assert missed in gap.text and gap.is_open


@pytest.mark.parametrize(
    ("name", "text"), [("main.py", "print(1)"), ("b.py", "print(1)"), ("b.yaml", "cases: []")]
)
def test_a_whole_folder_accounts_for_every_solution_and_case_file(chosen, name, text):
    (gap,) = chosen("a.py a1.in a1.out", files={name: text})[0].gaps
    assert gap.text.startswith(f"{name} is ignored")


@pytest.mark.parametrize(
    ("names", "files"),
    [
        ("in.txt out1.txt out2.txt my.out", {}),
        ("a.out", {"a.out": "a1.out"}),
        ("a2.out a2.in a2.in.bak a1.png", {}),
        ("gen.py template.cpp stress.sh check.sh validator.py", {}),
        ("", {"checker.py": "import subprocess", "check.py": "print(2**61 % 7)"}),
        ("", {"e.cpp": "", "f.cpp": "int main() {}", "template.cpp": "int main() {}"}),
        ("", {"a.py": "import utils", "utils.py": "def read(): pass"}),
        ("dsu.cpp", {"a.cpp": '#include "dsu.cpp"'}),
        ("checker.py", {"a.yml": "checker: lines"}),
        ("b.py b1.in b1.out checker.py", {"b.yaml": "checker: checker.py"}),
    ],
)
def test_an_ordinary_contest_folder_has_no_gap(chosen, names, files):
    selections = chosen(f"a.py a1.in a1.out {names}", files=files)
    assert [gap.text for selection in selections for gap in selection.gaps] == []


def test_a_module_that_the_solution_imports_is_no_solution(chosen):
    files = {"main.py": "import utils", "utils.py": "def read(): pass"}
    assert inputs(chosen("1.in 1.out", files=files)) == {"main.py": "1.in"}


def test_the_generator_and_the_reference_by_their_other_names(chosen):
    (selection,) = chosen("main.py generate.py correct.py 1.in 1.out")
    assert selection.problem.generator.source.path.name == "generate.py"
    assert selection.brute_force.name == "correct.py"
    assert inputs([selection]) == {"correct.py main.py": "1.in"}
    assert source_name("generate_parentheses").solves

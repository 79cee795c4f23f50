"""Other people's code is isolated with no option. Every file that it seeks is the test's own."""

import json
import shlex
import shutil

import pytest
from driver import SUM, need, need_sandbox, refusing

import judge

TEACHER_C = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }'
)


def with_class(space):
    root = space.root
    space.problem(teacher_py=SUM, teacher_c=TEACHER_C)
    return space.write(
        {
            "old.json": json.dumps({"expected": 5}),
            "class/honest/main.py": SUM,
            "class/runs/main.py": f"exec(open('{root}/solutions/p/teacher.py').read())",
            "class/includes/main.c": f'#include "{root}/solutions/p/teacher.c"\n',
            "class/reads/main.py": f"import json; input(); print(json.load(open('{root}/old.json'))['expected'])",
        }
    )


def test_a_class_is_isolated_unless_it_is_trusted(isolating):
    need("gcc", path=isolating.tool_path)
    space = with_class(isolating)
    shutil.make_archive(space.root / "class", "zip", space.root / "class")
    verdicts = {"honest": "AC", "includes": "CE", "reads": "RE", "runs": "RE"}
    assert space.run("-s", "class.zip").verdicts == verdicts
    assert set(space.run("-s", "class.zip", "--trusted").verdicts.values()) == {"AC"}


def test_one_student_stays_isolated_however_named(space):
    need_sandbox("namespaces")
    with_class(space)
    for path in ("class/runs", "class/runs/main.py"):
        assert space.run("-s", path).only["verdict"] == "RE"
    assert space.run("-s", "class/runs", "--no-sandbox").only["verdict"] == "AC"
    shown = space.judge("run", "-s", "class", "-s", "runs").out
    rerun = next(line for line in shown.splitlines() if "judge run" in line)
    assert space.run(*shlex.split(rerun.partition("judge run")[2])).only["verdict"] == "RE"
    space.write({"mine.py": space.read("class/runs/main.py")})
    assert space.run("-s", "mine.py").only["verdict"] == "AC"
    project = judge.load(space.root)
    chosen = [str(space.root / "class"), "runs"]
    assert (
        not project.run(solutions=chosen).ok and project.run(solutions=chosen, untrusted=False).ok
    )


def test_a_checked_source_cannot_read_the_calling_script():
    need_sandbox("namespaces")
    source = f"input(); print(open({__file__!r}).readline()[3:8])"
    assert not judge.check(source, "python", [("x", "Other")]).ok
    assert not next(judge.check_many([(source, "python", [("x", "Other")])]))[1].ok
    assert judge.check(source, "python", [("x", "Other")], untrusted=False).ok


def test_where_nothing_can_isolate_the_judge_names_trusted(space):
    with_class(space)
    lacking = refusing("namespaces,landlock")
    outcome = space.judge("run", "-s", "class", prefix=lacking)
    assert (outcome.status, outcome.out) == (2, "") and "--trusted" in outcome.err
    assert space.run("-s", "class", "-s", "honest", "--trusted", prefix=lacking).status == 0
    assert "leave out --no-sandbox" in space.judge("run", "--untrusted", "--no-sandbox").err
    assert "not both" in space.judge("run", "--untrusted", "--trusted").err


@pytest.fixture
def isolating(any_user):
    need_sandbox("namespaces")
    return any_user

"""The bundled puzzles' generators find what they should, and nothing else."""

import pytest
from driver import ROOT

from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select
from judge.workflows.saving import save_case

GENERATOR = "import random\nn = random.randint(1, 30); print(n); print(*(random.randint(-99, 99) for _ in range(n)))"
READ = "input(); a = list(map(int, input().split()))\n"
RIGHT, WRONG = READ + "print(max(a))", READ + "print(max(a[:-1] or a))"


def problem(space, settings="reference: right", generator=GENERATOR, **solutions):
    space.problem(
        f"generator: p/gen.py\n{settings}\n", **({"right_py": RIGHT, "wrong_py": WRONG} | solutions)
    )
    return space.write({"cases/p/gen.py": generator})


def stress(space, *arguments):
    return space.judge("stress", "--seed", "1", "--format", "json", *arguments)


def test_the_popular_shortcut_is_refuted(space):
    arguments = "pots", "-C", ROOT, "-s", "naive", "-s", "extrapolate", "--no-save"
    text = stress(space, *arguments).json["finding"]["input"]
    assert len(text.split()[2]) <= 3 and text.count("=> #") <= 4


@pytest.mark.parametrize("name", [path.parent.name for path in ROOT.glob("cases/*/generate.py")])
def test_the_bundled_solutions_agree_on_generated_inputs(space, name):
    outcome = stress(space, name, "-C", ROOT, "--rounds", "20", "--no-save")
    assert (outcome.status, outcome.json["rounds"]) == (0, 20), outcome.out


def save(space, case):
    project = ProjectFiles(space.root)
    save_case(project, select(project, Criteria(("p",)))[0], case)
    return {case.name: case for case in ProjectFiles(space.root).load("p").problem.cases}

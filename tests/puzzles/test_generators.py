"""The bundled puzzles' generators find what they should, and nothing else."""

import pytest
from driver import ROOT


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

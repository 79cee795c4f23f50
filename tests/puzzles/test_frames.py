"""The bundled puzzles' frames agree with their known answers."""

import pytest
import yaml
from driver import ROOT


def known(puzzle):
    return yaml.safe_load((ROOT / f"cases/{puzzle}/known.yaml").read_text())["cases"]


def test_the_example_reaches_325_when_piped(space):
    lines = space.judge("play", "pots", "-C", ROOT).out.splitlines()
    assert len(lines) == 23 and lines[-1].split()[:2] == ["20", "325"]
    assert lines[1].index(" 0 ") + 1 == lines[2].index("#")  # Pot 0 is under the ruler's 0.


def test_the_first_repeat_is_marked(space):
    out = space.judge("play", "pots", "-C", ROOT, "--frames", "100").out
    (marked,) = (line for line in out.splitlines() if line[20:].startswith("*"))
    assert marked.split()[2] == "+20" and marked.endswith("period 1, drift +1")


def test_life_ends_on_the_expected_grid(space):
    case = known("life")[-1]
    out = space.judge("play", "life", case["name"], "-C", ROOT).out
    assert out.split("\n\n")[-1].partition("\n")[2].replace(" ", "") == case["expected"]


@pytest.mark.parametrize("case", known("patterns")[::3], ids=lambda case: case["name"])
def test_a_drawing_learns_its_fate(space, case):
    arguments = "patterns", "-C", ROOT, "--input", "-"
    shown = space.judge("play", *arguments, "--frames", "131", stdin=case["input"].encode())
    assert f": {case['expected']}" in shown.out
    assert case["expected"] in space.judge("run", *arguments, stdin=case["input"].encode()).out

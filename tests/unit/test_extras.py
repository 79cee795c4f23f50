"""The command that installs an extra."""

import shlex
import sys
import tomllib

import pytest
from driver import ROOT

from judge import extras

DECLARED = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
PYTHON = "/a b/bin/python"


@pytest.mark.parametrize("extra", ["audit", "cluster"])
@pytest.mark.parametrize(
    ("modules", "tools", "start"),
    [
        (["pip"], ["uv", "pip"], [PYTHON, "-m", "pip", "install"]),
        (["ensurepip"], ["uv"], ["uv", "pip", "install", "--python", PYTHON]),
        (["ensurepip"], ["pip"], [PYTHON, "-m", "ensurepip", "&&", PYTHON, "-m", "pip", "install"]),
        ([], ["pip"], ["pip", "--python", PYTHON, "install"]),
    ],
)
def test_only_the_libraries_are_installed_and_in_the_judges_environment(
    monkeypatch, extra, modules, tools, start
):
    monkeypatch.setattr(sys, "executable", PYTHON)
    monkeypatch.setattr(extras.util, "find_spec", lambda name: name in modules)
    monkeypatch.setattr(extras.shutil, "which", lambda name: name if name in tools else None)
    words = shlex.split(extras.install_hint(extra).partition(": ")[2])
    assert words[: len(start)] == start and sorted(words[len(start) :]) == sorted(DECLARED[extra])


def test_a_judge_that_is_not_installed_names_its_own_folder(monkeypatch):
    monkeypatch.setattr(extras, "_DISTRIBUTION", "not-installed-here")
    assert extras.install_hint("audit").endswith(" '.[audit]'")

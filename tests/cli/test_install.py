"""A wheel works far from the repository."""

import subprocess
import sys
import zipfile

from driver import ROOT


def test_a_wheel_carries_the_examples_and_the_data_files(space):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", space.root]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = space.root.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(space.root / "site")
    elsewhere = {"PYTHONPATH": str(space.root / "site")}
    marker = space.root / "site/judge/_examples/cases/_from_the_wheel"
    marker.touch()
    assert space.judge("init", "demo", "--examples", **elsewhere).status == 0
    assert (space.root / "demo/cases" / marker.name).exists()
    assert space.run("-C", "demo", "-k", "example", **elsewhere).status == 0

"""Each further solution, source or author adds the same work to loading. Work is counted in calls."""

import cProfile

import pytest

from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select

SUM = "import sys\nprint(sum(map(int, input().split())))\n"
CASE = {"1.in": "2 3\n", "1.out": "5\n"}
PATTERNS = 'problems: [{solution: "{p}.py", input: "{p}{case}.in", expected: "{p}{case}.out"}]'


def solutions(names):
    files = {f"solutions/p/{name}.py": SUM for name in names}
    return files | {f"cases/p/{n}": text for n, text in CASE.items()}, Criteria(solutions=("s7",))


def sources(names):
    files = {f"{name}.py": SUM for name in names}
    return files | {f"{name}-{n}": text for name in names for n, text in CASE.items()}, Criteria()


def sources_with_odd_cases(names):
    """Each source has an input with no answer, and each stray pair may be one that it opens."""
    files = {f"{name}{end}": SUM for name in names for end in (".py", "-1.in")}
    return files | {f"x{name}-{n}": text for name in names for n, text in CASE.items()}, Criteria()


def named_sources(names):
    return sources(names)[0], Criteria(tuple(f"{name}.py" for name in names))


def adopted_sources(names):
    return sources(names)[0] | {"judge.yaml": PATTERNS}, Criteria()


@pytest.mark.parametrize(
    "make", [solutions, sources, sources_with_odd_cases, named_sources, adopted_sources]
)
def test_loading_is_linear(space, monkeypatch, make):
    def calls(size):
        files, criteria = make([f"s{number}" for number in range(size)])
        space.write({f"{size}/{name}": text for name, text in files.items()})
        monkeypatch.chdir(space.root / str(size))
        with cProfile.Profile() as profile:
            chosen = select(ProjectFiles.find(), criteria)
        assert len(chosen) == (1 if make is solutions else size)
        return sum(entry.callcount for entry in profile.getstats())

    _, small, medium, large = map(calls, (8, 10, 45, 80))  # The first one fills the caches.
    assert large - medium < 1.03 * (medium - small)

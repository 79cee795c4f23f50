"""Files for `judge import`, and what a project holds after it."""

import zipfile

from judge.formats.project import ProjectFiles

URL = "https://example.com/contest/4/problem/A"


def companion(name="A. Sum", tests=(("2 3\n", "5\n"),), **changes):
    samples = [{"input": given, "output": wanted} for given, wanted in tests]
    return {
        "name": name,
        "url": URL,
        "timeLimit": 1500,
        "memoryLimit": 256,
        "tests": samples,
    } | changes


def write_zip(path, files):
    """A file is its content, or its content and its mode."""
    with zipfile.ZipFile(path, "w") as opened:
        for name, file in files.items():
            content, mode = file if isinstance(file, tuple) else (file, 0o644)
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            opened.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def problems(space):
    return list(ProjectFiles(space.root).paths)


def texts(space, name):
    loaded = ProjectFiles(space.root).load(name)
    problem = loaded.problem
    assert not loaded.warnings
    return {
        case.name: (case.input.read(), *(one.read() for one in case.expected.values()))
        for case in problem.cases
    }

"""A program gets one verdict, whichever way it reaches the judge."""

import os
import re
import subprocess
import sys

import pytest
from clusters import Cluster
from driver import ROOT, environment, need, need_sandbox
from grading import zipped

import judge

# Each folder holds a right program. With "+ 1" in place of "+ 0", it is a wrong one.
RIGHT = {
    folder.name: {
        str(file.relative_to(folder)): file.read_text()
        for file in folder.rglob("*")
        if file.is_file()
    }
    for folder in sorted((ROOT / "tests/fixtures/ways_in").iterdir())
}
WRONG = {
    f"{name}_wrong": {path: text.replace("+ 0", "+ 1") for path, text in files.items()}
    for name, files in RIGHT.items()
}
PROGRAMS = RIGHT | WRONG
VERDICTS = dict.fromkeys(RIGHT, "AC") | dict.fromkeys(WRONG, "WA")
# A file that is named alone has no folder of its own in which to search for headers.
AS_FILES = [name for name in PROGRAMS if not name.startswith("far_header")]
CASE_FILES = {"1.in": "2 3\n", "1.ans": "5\n"}


def under(top, programs=PROGRAMS):
    return {
        f"{top}/{name}/{path}": text
        for name, files in programs.items()
        for path, text in files.items()
    }


def entry_of(name):
    return next(path for path in PROGRAMS[name] if path.startswith("main."))


def each_as(option, paths):
    return [word for path in paths for word in (option, path)]


def by_program(outcome):
    """Each way has its own names for solutions and problems, but those hold the folder's name."""
    names = re.compile("|".join(sorted(PROGRAMS, key=len, reverse=True)))
    results = outcome.results
    return {names.search(f"{r['problem']} {r['solution']}")[0]: r["verdict"] for r in results}


def in_solutions(space, *options):
    return space.problem().write(under("solutions/p")).run(*options)


def named_as_folders(space, *options):
    folders = (f"class/{name}" for name in PROGRAMS)
    return space.problem().write(under("class")).run(*each_as("-s", folders), *options)


def named_as_files(space):
    files = (f"class/{name}/{entry_of(name)}" for name in AS_FILES)
    return space.problem().write(under("class")).run(*each_as("-s", files))


def in_a_class(space, *options):
    return space.problem().write(under("class")).run("-s", "class", *options)


def in_a_zip(space):
    return space.problem().write({"class.zip": zipped(under("hw"))}).run("-s", "class.zip")


def in_a_package(space):
    files = {f"data/secret/{name}": text for name, text in CASE_FILES.items()}
    files |= under("submissions/accepted", RIGHT) | under("submissions/wrong_answer", WRONG)
    files |= {"problem.yaml": "name: P"}
    return space.write({f"p/{name}": text for name, text in files.items()}).run("p")


def in_a_repository(space, solution):
    entry = f"name: p, solution: '{solution}', input: '1.in', expected: '1.ans'"
    files = {"judge.yaml": f"problems:\n  - {{{entry}}}", **CASE_FILES, **under("code")}
    return space.write(files).run()


def reused(space):
    """Every program starts out as the other kind, so a stale result would be the wrong verdict."""
    swapped = dict(zip(PROGRAMS, [*WRONG.values(), *RIGHT.values()], strict=True))
    space.problem().write(under("solutions/p", swapped)).run()
    in_solutions(space, "--reuse")
    outcome = space.run("--reuse")
    assert all(result["reused"] for result in outcome.results)
    return outcome


def on_a_cluster(space):
    need("unshare")
    with Cluster(hidden=[space.root, os.environ["XDG_CACHE_HOME"]]) as cluster:
        address = cluster.add("w1").address
        submitted = in_a_class(space, "--cluster", address)
        outcome = in_solutions(space, "--cluster", address)
    assert {result["worker"] for result in outcome.results + submitted.results} == {"w1"}
    assert submitted.verdicts == outcome.verdicts
    return outcome


WAYS = {
    "solutions/": in_solutions,
    "--untrusted": lambda space: in_solutions(space, "--untrusted"),
    "--reuse": reused,
    "--cluster": on_a_cluster,
    "-s folder": named_as_folders,
    "-s folder --trusted": lambda space: named_as_folders(space, "--trusted"),
    "-s file": named_as_files,
    "-s class": in_a_class,
    "-s class --trusted": lambda space: in_a_class(space, "--trusted"),
    "-s zip": in_a_zip,
    "a package": in_a_package,
    "judge.yaml with folders": lambda space: in_a_repository(space, "code/*"),
    "judge.yaml with files": lambda space: in_a_repository(space, "code/*/main.*"),
}


@pytest.fixture(autouse=True)
def tools():
    need("gcc")
    need_sandbox("namespaces")


@pytest.mark.parametrize("way", WAYS)
def test_every_way_in_gives_one_verdict(space, way):
    names = AS_FILES if way == "-s file" else PROGRAMS
    assert by_program(WAYS[way](space)) == {name: VERDICTS[name] for name in names}


@pytest.mark.parametrize("name", AS_FILES)
def test_a_flat_folder_gives_that_verdict(space, name):
    files = {path: text for path, text in PROGRAMS[name].items() if "Copy" not in path}
    assert space.write(files | CASE_FILES).run().verdicts == {"main": VERDICTS[name]}


def test_pytest_gives_that_verdict(space):
    space.problem().write(under("solutions/p"))
    command = [sys.executable, "-m", "pytest", "-qrA", "-p", "no:hypothesispytest", "--judge"]
    done = subprocess.run(command, cwd=space.root, env=environment(), capture_output=True)
    found = re.findall(r"^(PASSED|FAILED) cases/p::(\w+)", done.stdout.decode(), re.MULTILINE)
    assert {name: "AC" if word == "PASSED" else "WA" for word, name in found} == VERDICTS
    assert done.stdout.count(b"expected 5, got 6") >= len(WRONG)


@pytest.mark.parametrize("name", ["second_main", "second_main_wrong"])
def test_the_api_gives_that_verdict(name):
    """It takes one source."""
    (result,) = judge.check(PROGRAMS[name]["main.c"], "c", [("2 3", "5")]).results
    assert result.verdict == VERDICTS[name]


@pytest.mark.parametrize(
    ("top", "options"),
    [("class", ("-s", "class/")), ("class", ("-s", "class/ann/")), ("solutions/p", ())],
)
def test_a_generator_beside_a_program_is_no_part_of_it(space, top, options):
    space.problem().write(under(top, {"ann": RIGHT["second_main"], "bo": RIGHT["module"]}))
    assert space.run(*options).verdicts["ann"] == "AC"

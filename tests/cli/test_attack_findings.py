"""The classic attacks on real hash tables and stacks, and what a report says of them."""

import signal
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from driver import fixture, need

from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.notation import Passage
from judge.search.attacks.code import Code
from judge.search.attacks.waiting import recipes
from judge.search.inputs import RatedGenerator, Trust

STATEMENT = """Equal Pairs

Input
The first line contains one integer n (1≤n≤5⋅104).

The second line contains n integers a1,a2,…,an (1≤ai≤1018).

Output
Print the number of pairs of equal values.
"""
LIST = {"a.md": STATEMENT, "a1.in": "3\n5 1 5\n", "a1.out": "1\n"}
QUICK = "--time-limit", "0.2s", "--shrink-time", "0.001ms"


def settings(input_format, constraints):
    blocks = (text.replace(";", "\n  ") for text in (input_format, constraints))
    return {"a.yaml": "input_format: |\n  {}\nconstraints: |\n  {}\n".format(*blocks)}


def finding(space, source, *arguments):
    words = "stress", source, "--seed", "1", "--jobs", "1", "--format", "json", *arguments
    outcome = space.judge(*words)
    assert outcome.status == 1
    return outcome.json["finding"]


def passes_when_cured(space, source):
    """Run the cured program on the case that the search saved."""
    cured = space.read(source).replace("CURED = F", "CURED = not F").replace("= false", "= true")
    return space.write({source: cured}).run(source, "--allow", "missing-answer").status == 0


def test_a_reserved_unordered_map_is_attacked_from_a_pasted_statement(space):
    need("g++")
    found = finding(
        space.write(LIST | {"a.cpp": fixture("attacks/pairs.cpp")}), "a.cpp", *QUICK, "--slow"
    )
    assert found["shape"].startswith("collisions in unordered_map") and "seed" in found["cure"]
    assert passes_when_cured(space, "a.cpp")


def test_a_hash_collision_keeps_its_name_while_it_shrinks(space):
    source = fixture("attacks/same_parts.py")
    rules = "s matches [a-z]{1,99};1 <= q <= 500;1 <= a <= b <= len(s);1 <= c <= d <= len(s)"
    files = {"a.py": source, "brute.py": source.replace("CURED = False", "CURED = True")}
    found = finding(space.write(files | settings("s;q;q lines: a b c d", rules)), "a.py")
    assert found["input"].split()[1] == "1"
    assert "fixed base" in found["shape"] and "base 131 modulo 1000000007" in found["shape"]
    assert "random" in found["cure"] and passes_when_cured(space, "a.py")


def test_a_path_overflows_recursion(space):
    tree = settings("n;n-1 lines: u v", "2 <= n <= 9000;1 <= u, v <= n;tree(u, v)")
    found = finding(space.write({"a.py": fixture("attacks/height.py")} | tree), "a.py")
    assert found["shape"] == "a deep tree: a path" and "recursion" in found["cure"]
    assert int(found["input"].split()[0]) < 2000 and passes_when_cured(space, "a.py")


def test_an_attack_is_not_named_if_ordinary_values_are_slow_too(space):
    slow = "n = int(input()); seen = {}\nwhile n > 5000: pass\nprint(1)"
    found = finding(space.write(LIST | {"a.py": slow}), "a.py", *QUICK)
    assert "one value many times" in found["shape"]
    assert "collisions" not in found["shape"] and not found["cure"]


def first_attack(source, runtime):
    description = parse_description(Passage("n\na[n]"), Passage("1 <= n <= 2e5\n1 <= a <= 1e18"))
    codes = {"a": Code(source, runtime)}
    found = recipes(RatedGenerator(description, Trust.SURE), codes, Random(1))
    return replace(next(own for own in found if not own.attack.needs_answer), size=100_000)


def ends_soon(command, text):
    """An attack needs many times this CPU time, and a cured program a small part of it."""
    run = subprocess.run(
        command,
        input=text,
        capture_output=True,
        preexec_fn=lambda: signal.setitimer(signal.ITIMER_PROF, 0.6),
    )
    assert run.returncode in (0, -signal.SIGPROF)
    return run.returncode == 0


@pytest.mark.parametrize(
    ("program", "runtime"), [("dict", "python"), ("set", "python"), ("dict", "pypy")]
)
def test_keys_collide_in_the_tables_of_python(program, runtime):
    python = sys.executable if runtime == "python" else "pypy3"
    need(python)
    source = fixture(f"attacks/{program}.py")
    text = first_attack(source, runtime).make().text
    assert not ends_soon([python, "-c", source], text)
    assert ends_soon([python, "-c", source.replace("False", "True")], text)


def test_keys_collide_in_a_table_of_pb_ds(space):
    need("g++")
    source, program = fixture("attacks/pb_ds.cpp"), space.root / "main"
    built = subprocess.run(["g++", "-x", "c++", "-", "-o", program], input=source.encode())
    if built.returncode:
        pytest.skip("this compiler has no pb_ds")
    text = first_attack(source, "cpp").make().text
    assert not ends_soon([program], text) and ends_soon([program, "cured"], text)

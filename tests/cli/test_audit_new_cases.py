"""What `judge audit --fix` saves though no change survives: new coverage, and slow inputs."""

import yaml

SAMPLE = "cases: [{input: 2, expected: 3}]\n"
ADDS_ONE = "n = int(input())\nprint(n + 1)"
# Once the suite has this many cases, none is added for variety.
FULL = "cases:\n" + "".join(f"- {{input: {n}, expected: {n + 1}}}\n" for n in (*range(1, 40), 44))


def fixed(space, *arguments):
    return space.judge("audit", "p", "--fix", "--format", "json", *arguments)


def saved_cases(space):
    return yaml.load(space.read("cases/p/regressions.yaml"), yaml.BaseLoader)["cases"]


def described(constraints, input_format="n"):
    return f'input_format: "{input_format}"\nconstraints: "{constraints}"\n'


def test_cases_are_added_once_where_nothing_survives(space):
    cases = "cases: [{input: 2, expected: 3}, {input: 5, expected: 6}]"
    space.problem(described("2 <= n <= 5") + cases, a_py=ADDS_ONE)
    done = fixed(space)
    assert {mutant["status"] for mutant in done.json["mutants"]} == {"killed"}
    assert {(c["input"].strip(), c["expected"]) for c in saved_cases(space)} == {("3", "4"), ("4", "5")}  # fmt: skip
    assert fixed(space).json["saved"] == []


def test_a_full_suite_gets_only_the_input_that_reaches_new_code(space):
    # No mutant shows on 42, since that line changes no answer.
    source = "n = int(input())\nif str(n) == '42':\n    pass\nprint(n + 1)"
    space.problem(described("1 <= n <= 44") + FULL, a_py=source)
    assert fixed(space).status == 0
    assert [case["input"].strip() for case in saved_cases(space)] == ["42"]


def test_an_input_near_the_time_limit_is_not_saved(space):
    busy = "import time\ndef wait(n):\n    exec('while n == 4 and time.process_time() < 0.4: pass')"
    space.problem("time_limit: 700ms\n" + described("2 <= n <= 4") + SAMPLE, a_py="import _busy\nn = int(input())\n_busy.wait(n)\nprint(n + 1)")  # fmt: skip
    done = space.write({"solutions/p/_busy.py": busy}).judge("audit", "p", "--fix")
    assert [case["input"].strip() for case in saved_cases(space)] == ["3"]
    assert "over half of its time limit" in done.out


def test_a_large_slow_input_is_saved_as_a_short_script(space):
    settings = described("1 <= n <= 20000\\n1000 <= a <= 1001", "n\\na[1] ... a[n]")
    source = "input()\nprint(max(input().split()))"
    space.problem(settings + 'cases: [{input: "2\\n1000 1001", expected: 1001}]', a_py=source)
    fixed(space, "--time", "5s")
    (slow,) = (case for case in saved_cases(space) if "generate" in case)
    assert len(space.read(f"cases/p/{slow['generate']}")) < 10_000
    space.write({"solutions/p/b.py": "assert int(input()) < 5000\nprint(max(input().split()))"})
    assert space.run("p", "-k", slow["name"]).verdicts == {"a": "AC", "b": "RE"}


def test_a_slow_input_of_the_generator_is_saved_as_its_call(space):
    settings = "generator: g.py {seed}\nreference: a\ncases: [{input: ab, expected: 2}]"
    space.problem(settings, a_py="print(len(input().strip()) + 0)")
    space.write({"cases/g.py": "import sys; print('a' * (30000 + int(sys.argv[1]) % 1000))"})
    fixed(space, "--time", "3s")
    (slow,) = (case for case in saved_cases(space) if "generate" in case)
    assert slow["generate"].startswith("../g.py ") and "expected" not in slow
    space.write({"solutions/p/b.py": "print(min(len(input()), 9))"})
    assert space.run("p", "-k", slow["name"]).verdicts["b"] == "WA"

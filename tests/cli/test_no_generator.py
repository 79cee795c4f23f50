"""`stress`, `describe`, `bench` and `run`, with a description or with only samples."""

import yaml
from driver import need

READ = "n = int(input()); a = list(map(int, input().split()))\n"
RIGHT, WRONG = READ + "print(max(a))", READ + "print(max(0, *a))"
LIST = "input_format: |\n  n\n  a[n]\nconstraints: |\n  1 <= n <= %s\n  -9 <= a <= 1e9\n"
TESTS = "input_format: |\n  t\n  t tests:\n    n\n    a[n]\nconstraints: |\n  1 <= t <= 500\n  1 <= n <= 9\n  0 <= a <= 99\n"
EACH = "best = 0\nfor _ in range(int(input())):\n    input(); a = list(map(int, input().split()))\n    "
VALIDATOR = READ + "assert 2 <= n == len(a) <= 50 and -9 <= min(a) <= max(a) <= 99"
UNSHRUNK = "--shrink-time", "0.001ms"


def folder(space, solution=WRONG, **others):
    files = {name.replace("_", "."): text for name, text in others.items()}
    sample = {"a1.in": "4\n3 -1 7 2\n", "a1.out": "7\n"}
    return space.write({"a.py": solution, "brute.py": RIGHT} | sample | files)


def stress(space, *arguments, source="a.py"):
    return space.judge("stress", source, "--seed", "1", "--format", "json", *arguments)


def test_a_guessed_finding_is_unsure_and_is_saved_only_when_asked(space):
    knows_the_sample = READ + "print(7 if a == [-20, 7] else 'no')"
    folder(space, knows_the_sample, a1_in="2\n-20 7\n")
    outcome = space.judge("stress", "a.py", "--rounds", "8", *UNSHRUNK)
    assert outcome.status == 3 and "CHECK" in outcome.out
    assert "UNSURE a fails on an input that may be invalid" in " ".join(outcome.out.split())
    assert space.run("a.py").status == 0
    report = stress(space, "--save", "--rounds", "8", *UNSHRUNK).json
    assert (report["ok"], report["unsure"][0]["kind"]) == (False, "unconfirmed-input")
    finding = report["finding"]
    assert not finding["vouched"] and finding["assumed"]["input_format"] == "n\na[n]\n"
    assert space.run("a.py").verdicts == {"a": "WA AC"}


def test_a_validator_confirms_a_finding_and_shows_values_that_no_sample_has(space):
    files = {"a1_in": "4\n3 1 7 2\n", "check_py": VALIDATOR}
    finding = stress(folder(space, **files), "--validator", "check.py").json["finding"]
    assert (finding["input"], finding["vouched"]) == ("2\n-1 -1\n", True)
    assert finding["saved_to"] == "regressions.yaml"


def test_an_input_that_the_reference_fails_on_is_no_finding(space):
    folder(space, brute_py=READ + "assert max(a) > 0; print(max(a))", a1_in="2\n-9 7\n")
    outcome = stress(space, "--rounds", "60")
    assert outcome.status == 0 and outcome.json["rounds"] == 60
    assert "guessed from the samples" in outcome.err


def test_a_slow_reference_leaves_large_inputs_to_be_timed(space):
    slow = READ + "while n > 100: pass\nprint(max(a))"
    folder(space, READ + "while n > 4000: pass\nprint(max(a))", brute_py=slow, a_yaml=LIST % 5000)
    outcome = stress(space, "--time-limit", "0.1s", *UNSHRUNK, "--time", "60s")
    (result,) = outcome.json["finding"]["results"]
    assert (result["solution"], result["verdict"]) == ("a", "TLE")


def test_with_no_reference_sanitizers_find_an_overflow(space):
    need("gcc")
    source = '#include <stdio.h>\nint main() { int n, x, s = 0; scanf("%d", &n); while (n--) { scanf("%d", &x); s += x; } printf("%d", s); }'
    space.write({"a.c": source, "a.yaml": LIST % 9, "a1.in": "1\n5\n", "a1.out": "5\n"})
    finding = stress(space, source="a.c").json["finding"]
    assert finding["input"].startswith("3\n") and "sanitizers" in finding["remark"]
    assert "signed integer overflow" in finding["results"][0]["stderr"]


def test_any_generators_input_shrinks_but_its_own_is_saved(space):
    need("bash")
    generator = "RANDOM=$1; n=$((RANDOM % 30 + 1)); echo $n; for i in $(seq $n); do a+=($((RANDOM % 20))); done; echo ${a[@]}"
    folder(space, READ + "print(max(a) + (a.count(7) > 2))", gen_sh=generator)
    finding = stress(space, "--generator", "gen.sh", "--reference", "brute.py").json["finding"]
    assert (finding["input"], finding["vouched"]) == ("3\n7 7 7\n", False)
    (case,) = yaml.safe_load(space.read("regressions.yaml"))["cases"]
    assert (
        len(case["input"].split()) > 4 and case["input"].split() == finding["valid_input"].split()
    )
    outcome = space.judge(
        "stress", "a.py", "--seed", "1", "--generator", "gen.sh", "--reference", "brute.py"
    )
    assert outcome.status == 1 and "This valid one fails too" in outcome.out


def test_samples_with_no_known_layout_are_changed_as_text(space):
    sample = "".join(f'{"[" * n}{n}{"]" * n} "{"x " * (n % 3)}\n\n' for n in range(1, 9))
    count = "import sys; print(len(sys.stdin.read().split(%s)))"
    wrong = "import sys; print(min(len(sys.stdin.read().split()), 24))"
    folder(space, wrong, brute_py=count % "", a1_in=sample, a1_out="19\n")
    assert (
        stress(space, "--rounds", "40", *UNSHRUNK).json["finding"]["results"][0]["verdict"] == "WA"
    )


def test_stress_says_when_a_test_fails_only_after_another(space):
    files = {
        "a1_in": "1\n1\n5\n",
        "a1_out": "5\n",
        "a_yaml": TESTS,
        "brute_py": EACH + "print(max(a))",
    }
    finding = stress(folder(space, EACH + "best = max(best, *a); print(best)", **files)).json[
        "finding"
    ]
    assert finding["input"] == "2\n1\n1\n1\n0\n"
    assert "Test 2 passes alone" in finding["remark"] and "left over" in finding["remark"]


def many_tests(space, solution, answer="%d\n", **others):
    values = [13 if number == 317 else 42 if number == 12 else 5 for number in range(1, 501)]
    given = "500\n" + "".join(f"2\n1 {value}\n" for value in values)
    expected = "".join(answer.replace("#", f"#{at}") % v for at, v in enumerate(values, 1))
    return folder(space, solution, a1_in=given, a1_out=expected, **others)


def test_run_names_the_test_that_fails_alone(space):
    many_tests(space, EACH + "print(max(a) % 13 or 99 if max(a) == 13 else max(a))", a_yaml=TESTS)
    explanation = space.run("a.py").only["explanation"]
    assert explanation.startswith(
        "Test 317 of 500 fails, and it also fails alone:\n  | 1\n  | 2\n  | 1 13\n"
    )
    assert explanation.endswith("Expected:\n  | 13\nIt prints:\n  | 99")
    assert space.run("a.py", "--no-explain").only["explanation"] is None


def test_run_finds_the_earlier_test_whose_state_is_left_over(space):
    leak = "best |= max(a) == 42; print(f'Case #{_ + 1}:'); print(max(a) + (best and max(a) == 13))"
    explanation = (
        many_tests(space, EACH + leak, "Case #:\n%d\n").run("a.py", "--explain").only["explanation"]
    )
    assert explanation.startswith("Test 317 of 500 passes alone, but fails after test 12.")
    assert "  | 2\n  | 2\n  | 1 42\n  | 2\n  | 1 13\n" in explanation


def test_a_description_validates_cases(space):
    outcome = folder(space, a_yaml=LIST % 3).run("a.py")
    assert outcome.only["verdict"] == "JE"
    assert "line 1: n = 4, which breaks `1 <= n <= 3`" in outcome.only["message"]
    narrowed = stress(space, "--no-save", *UNSHRUNK)
    assert narrowed.status == 1 and "no input will be like the case 'a1'" in narrowed.err
    refused = stress(folder(space, a1_in="4\n1.5 1 1 1\n", a_yaml=LIST % 9))
    assert refused.status == 2 and "a.yaml:2: the case 'a1' does not fit" in refused.err


def test_a_bad_description_is_refused_with_its_line(space):
    outcome = folder(space, a_yaml=LIST % "m").judge("run", "a.py")
    assert outcome.status == 2 and "a.yaml:5: in `1 <= n <= m`" in outcome.err
    outcome = folder(space, a_yaml="input_format: n\n  a[n]\nconstraints: n > 0").judge(
        "run", "a.py"
    )
    assert "a.yaml:1: YAML joins the lines" in outcome.err


def test_describe_saves_beside_other_settings(space):
    folder(space, a_yaml="# Mine.\r\ntime_limit: 2s", check_py=VALIDATOR)
    printed = space.judge("describe", "a.py", "--validator", "check.py", "--save").out
    assert yaml.safe_load(printed) == {
        "input_format": "n\na[n]\n",
        "constraints": "2 <= n <= 50\n-9 <= a <= 99\n",
    }
    assert space.read("a.yaml") == "# Mine.\ntime_limit: 2s\n" + printed
    again = space.judge("describe", "a.py", "--save")
    assert "already" in again.err and space.read("a.yaml").count("constraints") == 1


def test_describe_saves_in_a_project(space):
    assert space.problem(a_py="").judge("describe", "p", "--save").status == 0
    assert "input_format" in yaml.safe_load(space.read("cases/p.yaml"))
    assert [path.name for path in (space.root / "cases").iterdir()] == ["p.yaml"]
    assert "still the judge's guess" in stress(space, "--rounds", "3", source="p").err


def test_bench_predicts_with_no_generator(space):
    folder(space, RIGHT, a_yaml=LIST % "10^5")
    outcome = space.judge("bench", "a.py", "--predict", "1e6", "--time", "1s", "--format", "json")
    (growth,) = outcome.json["growth"]
    assert max(point["size"] for point in growth["points"]) == 10**5
    refused = space.judge("bench", "a.py", "--sizes", "10,100,1e6")
    assert refused.status == 2 and "only up to 100,000" in refused.err


def test_a_search_that_judged_nothing_is_not_ok(space):
    folder(space, brute_py="raise SystemExit(3)", a1_in="2\n70 -1\n")
    report = stress(space, "--time", "1s").json
    assert (report["ok"], report["rounds"], report["finding"]) == (False, 0, None)
    assert "the reference, brute, gets RE" in report["error"] and "70 -1" in report["error"]


def test_a_validator_that_hangs_on_an_invalid_input_refuses_it(space):
    hangs = READ + "while n == 1: pass"
    folder(space, READ + "print(0)", check_py=hangs)
    finding = stress(space, "--validator", "check.py", "--shrink-time", "3s").json["finding"]
    assert finding["vouched"] and not finding["input"].startswith("1\n")


def test_a_wrong_output_is_never_the_checkers_answer_file_beside_a_reference(space):
    checker = "import sys; answer = open(sys.argv[2]).read(); assert int(answer); sys.exit(42 if sys.stdin.read() == answer else 43)"
    files = {"a1_in": "2\n-3 -1\n", "a1_out": "-1\n", "a_yaml": "checker: icpc check.py\n"}
    finding = stress(folder(space, check_py=checker, **files), *UNSHRUNK).json["finding"]
    assert finding["results"][0]["verdict"] == "WA"


def test_a_finding_names_the_rule_of_the_samples_that_it_breaks(space):
    folder(space, READ + "print(max(a) + (len(set(a)) < n))")
    finding = stress(space, "--time", "4s").json["finding"]
    assert "it breaks `distinct(a)`, unlike the samples" in finding["unlike_samples"]


def test_a_package_gives_its_reference_and_its_name_to_a_saved_case(space):
    files = {
        "problem.yaml": "name: Top",
        "data/sample/1.in": "2\n-3 4\n",
        "data/sample/1.ans": "4\n",
    }
    files |= {"submissions/accepted/a.py": RIGHT, "submissions/wrong_answer/b.py": WRONG}
    space.write({f"top/{name}": text for name, text in files.items()})
    assert (
        stress(
            space, "-s", "wrong_answer/b.py", "--save", "--rounds", "40", *UNSHRUNK, source="top"
        ).status
        == 3
    )
    outcome = space.run("top", "--cases", "regressions.yaml", "-k", "top-*")
    assert outcome.verdicts == {"accepted/a.py": "AC", "wrong_answer/b.py": "WA"}

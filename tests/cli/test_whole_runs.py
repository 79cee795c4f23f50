"""The parts of a run add up: shards, interruptions, pytest, a full disk, and what runs leave behind."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest
from driver import ROOT, SUM, environment, need, need_sandbox, refusing

ADD = "read a b; echo $((a + b))"
SLOWLY = f"sleep 0.1; {ADD}"
FILL = "head -c 64k /dev/zero >.judge/x"
RELEASED = ROOT / "tests/data/release-1"


def numbered(cases):
    return "cases:\n" + "".join(
        f"- {{name: c{n}, input: {n} 1, expected: {n + 1}}}\n" for n in range(cases)
    )


def run_pytest(space, *arguments):
    unused = [f"-pno:{name}" for name in ("hypothesispytest", "xdist", "cacheprovider")]
    command = [sys.executable, "-m", "pytest", "-q", "--assert=plain", *unused, "--judge", *arguments]  # fmt: skip
    return subprocess.run(
        command, cwd=space.root, env=environment(), capture_output=True, text=True
    )


def after_results(judge, number):
    """Wait until a judge that logs at the level `info` has finished this many runs."""
    finished = (line for line in judge.stderr if re.search(rb"\]: \S+ on \S+: [A-Z]+$", line))
    return len(list(zip(range(number), finished, strict=False)))


def package(space, metadata, files, name="p"):
    data = {f"data/secret/{n}.{end}": text for n in range(4) for end, text in (("in", f"{n} 1\n"), ("ans", f"{n + 1}\n"))}  # fmt: skip
    files = {
        "problem.yaml": f"problem_format_version: 2025-09\nname: Sums\n{metadata}",
        **data,
        **files,
    }
    return space.write({f"cases/{name}/{path}": text for path, text in files.items()})


def random_project(space, rng):
    kinds = {
        "again": (ADD, ["", "", "skip: 'c[13]'", "expect: WA"]),
        "wrong": ("read a b; echo $((a == 2 ? 0 : a + b))", ["expect: WA"] * 3 + [""]),
        "crash": (f"{ADD}; [ $a != 1 ]", ["expect: RE"] * 3 + ["expect: WA"]),
        "slow": (f"{ADD}; while [ $a -gt 0 ]; do :; done", ["expect: TLE"] * 3 + [""]),
    }
    for problem in "pq"[: rng.randint(1, 2)]:
        names = rng.sample(sorted(kinds), 2)
        # Ten timeouts make the judge give up on the cases after them.
        text = (
            numbered(13 if "slow" in names else rng.randint(3, 5)) + "- {name: open, input: 2 2}\n"
        )
        text += rng.choice(["", "reference: right\n"]) + "time_limit: 30ms\nsolutions:\n"
        text += "".join(f"  {name}: {{{rng.choice(kinds[name][1])}}}\n" for name in names)
        sources = {"right": ADD} | {name: kinds[name][0] for name in names}
        space.write({f"cases/{problem}.yaml": text})
        space.write({f"solutions/{problem}/{name}.sh": source for name, source in sources.items()})


def verdicts_in_pytest(path):
    """For each test: the verdict that it shows, with AC for any pass."""
    found = {}
    for test in ElementTree.parse(path).iter("testcase"):
        key = test.get("classname").rpartition(".")[2], *test.get("name")[:-1].split("[")
        said = " ".join(f"{one.get('type')} {one.get('message')}" for one in test)
        verdict = re.search(r"(?:xfail|Failed:) (WA|TLE|RE|DIFF)\b", said)
        found[key] = verdict[1] if verdict else "SKIP" if "pytest.skip" in said else "AC"
    return found


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_run_shards_a_resumed_run_and_pytest_agree(space, seed):
    rng = random.Random(seed)
    random_project(space, rng)

    def essence(outcome):
        verdicts = {(r["problem"], r["solution"], r["case"]): r["verdict"] for r in outcome.results}
        return verdicts, outcome.json["solutions"], outcome.status

    with space.start("run", "--log-level", "info") as judge:
        finished = after_results(judge, rng.randint(1, 8))
        judge.send_signal(
            rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        )
        judge.communicate()
    resumed = space.run("--reuse")
    assert sum(result["reused"] for result in resumed.results) >= finished > 0

    verdicts, _, status = whole = essence(space.run(f"-j{rng.randint(1, 3)}"))
    assert essence(resumed) == whole

    total = rng.randint(2, 4)
    for index in range(1, total + 1):
        space.run("--shard", f"{index}/{total}", "--report", f"{index}.json")
    files = [f"{index}.json" for index in rng.sample(range(1, total + 1), total)]
    assert essence(space.judge("report", *files, "--format", "json")) == whole

    assert run_pytest(space, "--junitxml", "r.xml").returncode == {3: 1}.get(status, status)
    passing = {key: verdict.replace("RAN", "AC") for key, verdict in verdicts.items()}
    assert verdicts_in_pytest(space.root / "r.xml") == passing


def test_a_header_that_changes_between_shards_is_noticed(space):
    need("gcc")
    space.write({"v.h": "int v;"}).problem(numbered(2), a_c='#include "../../v.h"\nint main() {}')
    space.run("--shard", "1/2", "--report", "1.json")
    space.write({"v.h": "int w;"}).run("--shard", "2/2", "--report", "2.json")
    merged = space.judge("report", "1.json", "2.json")
    assert merged.status == 2 and "another run" in merged.err


def test_a_margin_that_is_too_narrow_fails_shards_and_pytest_too(space):
    busy = "import time\nwhile time.process_time() < 0.13: pass\n" + SUM
    package(
        space,
        "limits: {time_limit: 0.25, time_resolution: 0.25}",
        {"submissions/accepted/a.py": busy},
    )
    assert [space.run("--shard", f"{n}/2", "--report", f"{n}.json").status for n in (1, 2)] == [
        0,
        0,
    ]
    for outcome in (space.judge("report", "1.json", "2.json"), space.judge("run")):
        assert outcome.status == 2 and "over 1/2 of the time limit" in outcome.out
    assert "over 1/2 of the time limit" in run_pytest(space).stdout


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGHUP], [signal.SIGINT] * 400])
def test_a_signal_however_often_it_comes_gives_the_report(space, signals):
    space.problem(numbered(200), a_sh=SLOWLY)
    with space.start("run", "--log-level", "info", "--report", "r.json") as judge:
        after_results(judge, 3)
        for number in signals:
            judge.send_signal(number)
            time.sleep(0.002)
        out = judge.communicate()[0]
    assert judge.returncode == 130 and b"INTERRUPTED" in out
    assert 3 <= len(json.loads(space.read("r.json"))["results"]) < 200


def test_sigterm_ends_a_stress_test_as_ctrl_c_does(space):
    space.write({"gen.sh": "echo $1 1"}).problem(a_sh=ADD, b_sh=ADD)
    with space.start(
        "stress", "--generator", "gen.sh", "--log-level", "info", "--report", "r.json"
    ) as judge:
        after_results(judge, 12)
        judge.terminate()
        out = judge.communicate()[0]
    assert (
        judge.returncode == 130
        and b"INTERRUPTED" in out
        and json.loads(space.read("r.json"))["rounds"]
    )


def test_failed_names_the_runs_that_ctrl_c_prevented(space):
    space.problem(numbered(40), a_sh="sleep 0.1; read a b; echo $((a ? a + b : 0))")
    with space.start("run", "--log-level", "info") as judge:
        after_results(judge, 5)
        judge.send_signal(signal.SIGINT)
        judge.communicate()
    outcome = space.problem(numbered(40), a_sh=SLOWLY).judge("run", "--failed")
    assert "(1 AC, 39 not run" in outcome.last_line and "For 39 of the runs not made" in outcome.out


@pytest.mark.parametrize(
    ("kilobytes", "filled"),
    [(64, FILL), (68, f"echo '*' >.judge/.gitignore; {FILL}"), (160, "true")],
)
def test_a_full_disk_costs_only_the_store(space, kilobytes, filled):
    need("gcc", "unshare")
    need_sandbox("namespaces")
    source = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
    space.problem(numbered(60), a_c=source, b_sh="exit 1").write({".judge/.keep": ""})
    script = f'mount -t tmpfs -o size={kilobytes}k full .judge && {filled} && exec "$@"'
    outcome = space.run("--report", "r.json", prefix=["unshare", "-rm", "sh", "-c", script, "sh"])
    assert outcome.verdicts == {"a": " ".join(["AC"] * 60), "b": " ".join(["RE"] * 60)}
    assert "warning" in outcome.err and "full" in outcome.err
    assert len(json.loads(space.read("r.json"))["results"]) == 120


def test_pytest_infers_a_limit_once_and_makes_each_run_once(space):
    accepted = {f"submissions/accepted/{name}.sh": ADD for name in "abcd"}
    package(space, "", {**accepted, "submissions/wrong_answer/e.sh": "echo 1"})
    out = run_pytest(space, "-o", "log_cli=true", "--log-cli-level", "debug").stdout
    assert "17 passed, 3 xfailed" in out and len(re.findall(r"starting \S+ on ", out)) == 20


def test_in_pytest_a_broken_validator_fails_only_its_problem(space):
    space.problem("validator: ../v.py\n" + numbered(2), a_sh=ADD)
    space.write({"v.py": "(", "cases/q.yaml": numbered(3), "solutions/q/a.sh": ADD})
    out = run_pytest(space).stdout
    assert (
        "2 failed, 3 passed" in out
        and "the validator does not build" in out
        and "ValueError" not in out
    )


@pytest.mark.skipif(
    not os.path.exists("/proc/thread-self/children"), reason="it needs Linux's /proc"
)
def test_many_packages_keep_few_sandboxes_alive(space):
    for number in range(24):
        package(
            space,
            "limits: {time_limit: 2}",
            {"submissions/accepted/a.sh": f"sleep 0.03; {ADD}"},
            f"p{number}",
        )
    most = 0
    with space.start("run", "-j2", "--log-level", "info") as judge:
        for _ in judge.stderr:
            sandboxes = [one for starter in children_of(judge.pid) for one in children_of(starter)]
            most = max(most, len(sandboxes))
    # Eight may be idle, and two jobs borrow four. Some that have ended are not yet collected.
    assert judge.returncode == 0 and 2 <= most <= 16


def children_of(pid):
    try:
        return [child for one in Path(f"/proc/{pid}/task").iterdir() for child in (one / "children").read_text().split()]  # fmt: skip
    except OSError:
        return []


def test_a_vote_through_a_checker_program_takes_a_few_checks_for_each_solution(space):
    space.write({"same.sh": 'cmp -s - "$2" && exit 42; exit 43'})
    sources = {f"s{n}_sh": f"read a; echo {n}" for n in range(45)}
    outcome = space.problem("checker: icpc ../same.sh\ncases: [input: 1]", **sources).run(
        "--log-level", "debug"
    )
    assert set(outcome.verdicts.values()) == {"DIFF"}
    assert 45 < outcome.err.count("/feedback/") < 6 * 45


LEAVES = {
    "shared memory": ("libc.shmget(4321, 64, 0) >= 0", "libc.shmget(4321, 64, 0o1600)"),
    "a semaphore": ("libc.semget(4321, 1, 0) >= 0", "libc.semget(4321, 1, 0o1600)"),
    "a message queue": ("libc.msgget(4321, 0) >= 0", "libc.msgget(4321, 0o1600)"),
    "a POSIX queue": ("libc.mq_open(b'/judge-test', 0) >= 0", "libc.mq_open(b'/judge-test', os.O_CREAT, 0o600, None)"),
    "an attribute of the folder": ("'user.x' in os.listxattr('.')", "libc.setxattr(b'.', b'user.x', b'1', 1, 0)"),
    "an attribute of the output": ("'user.x' in os.listxattr(1)", "libc.fsetxattr(1, b'user.x', b'1', 1, 0)"),
}  # fmt: skip


@pytest.mark.parametrize("refused", ["", "namespaces"])
@pytest.mark.parametrize("kind", LEAVES)
def test_nothing_survives_into_the_next_run(space, kind, refused):
    need("unshare")
    need_sandbox("namespaces")
    found, leave = LEAVES[kind]
    source = f"import ctypes, os\nlibc = ctypes.CDLL(None)\nprint(input(), {found})\n{leave}"
    space.problem(
        "cases: [{input: 1, expected: 1 False}, {input: 2, expected: 2 False}]", a_py=source
    )
    # Whatever a broken judge let through would go with this namespace.
    prefix = ["unshare", "-ri", *(refusing(refused) if refused else ())]
    assert space.run("-j1", prefix=prefix).verdicts == {"a": "AC AC"}


def test_a_closed_or_full_standard_output_is_an_error(space):
    space.problem(a_py=SUM)
    for redirection in (">&-", ">/dev/full"):
        outcome = space.judge(
            "run", "--report", "r.json", prefix=["sh", "-c", f'"$@" {redirection}', "sh"]
        )
        assert (
            outcome.status == 2
            and "standard output" in outcome.err
            and "Traceback" not in outcome.err
        )
    assert json.loads(space.read("r.json"))["ok"]
    assert space.judge("run", prefix=["sh", "-c", '"$@" 2>&- <&-', "sh"]).status == 0


@pytest.mark.parametrize(
    ("folder", "project"), [("new", "new"), ("not/yet", "not/yet"), ("solutions/p", ".")]
)
def test_import_writes_into_the_folder_that_is_named(space, folder, project):
    problem = {"name": "Sum", "tests": [{"input": "1\n", "output": "1\n"}]}
    space.problem(a_py=SUM).write({"x.json": json.dumps(problem), "new/.keep": ""})
    assert space.judge("import", "x.json", "-C", folder).status == 0
    assert list(space.root.rglob("sum.yaml")) == [space.root / project / "cases/sum.yaml"]


def test_a_long_run_judges_as_a_short_one_does(space):
    """With hundreds of runs, programs start from another launcher, and wait in a queue."""
    need("gcc")
    source = """
        read a b
        case $a in
          201) while :; do :; done;;
          202) kill -SEGV $$;;
          203) sleep 30 & ;;
          204) env | grep -v '^_=\\|^HOME\\|^TMPDIR\\|^PWD' | sort; [ "$PWD" = "$HOME" ]; ls /proc/$$/fd; grep SigIgn /proc/$$/status;;
        esac
        echo $((a + b))
    """
    space.problem(
        numbered(210) + "time_limit: 200ms\nsolutions: {gone: {command: ../gone}}", a_sh=source
    )
    space.write({"gone": "#!/no/such/interpreter"}).root.joinpath("gone").chmod(0o755)
    long, short = space.run("-j1", "--log-level", "debug"), space.run("-k", "c20?")

    def essence(outcome):
        chosen = (result for result in outcome.results if re.fullmatch(r"c20\d", result["case"]))
        return [(one["verdict"], one["output"], one["message"]) for one in chosen]

    assert "[job 2]" in long.err and essence(long) == essence(short)
    assert short.verdicts["a"] == "AC TLE RE AC WA AC AC AC AC AC"


def test_what_the_first_release_saved_opens_whole(space):
    """These files were written by that release. Never make them again."""
    whole = json.loads((RELEASED / "whole.json").read_text())
    for files in (["whole.json"], ["shard-2.json", "shard-1.json"]):
        outcome = space.judge("report", *files, "--format", "json", cwd=RELEASED)
        saved = [
            result
            for file in files
            for result in json.loads((RELEASED / file).read_text())["results"]
        ]
        assert len(outcome.results) == len(saved) == len(whole["results"])
        assert all(any(new.items() >= old.items() for new in outcome.results) for old in saved)
        assert (outcome.json["solutions"], outcome.status) == (whole["solutions"], 1)
    space.write(
        {str(p.relative_to(RELEASED)): p.read_bytes() for p in RELEASED.rglob("*") if p.is_file()}
    )
    now = space.run("--baseline", "whole.json")
    assert {item["kind"] for item in now.json["changes"]["items"]} == {"still failing"}
    assert now.status == 0 and len(now.results) == len(whole["results"])

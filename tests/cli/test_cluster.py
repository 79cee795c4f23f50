"""--cluster, on a real scheduler with workers that cannot see the judge's files."""

import json
import os
import shutil
import signal
import socket
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress

import psutil
import pytest
from clusters import Cluster
from driver import ONE_CASE, ROOT, SUM, Inherited, need, need_sandbox, refusing, wait_for

import judge

WORKERS = {"w1", "w2"}
NAPS = "cases:\n" + "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(60))
NAP = "read a; sleep 0.1; echo $a"
ADD_C = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)


@pytest.fixture(scope="module")
def hidden(tmp_path_factory):
    need("unshare")
    need_sandbox("namespaces")
    own = tmp_path_factory.getbasetemp(), os.environ["XDG_CACHE_HOME"]
    return [*own, ROOT / "cases", ROOT / "solutions"]


@pytest.fixture(scope="module")
def cluster(hidden):
    with Cluster(hidden) as started:
        yield started.add(*WORKERS)


def workers_of(outcome, solution=None):
    ran = (run for run in outcome.results if run["wall_ms"] and solution in (None, run["solution"]))
    return {run["worker"].replace(f"{socket.gethostname()} (the judge)", "here") for run in ran}


def run_on(address, space, *arguments, **options):
    with_dask = Inherited(["env", f"PYTHONPATH={ROOT / 'tests/fixtures/cluster'}"])
    return space.run(*arguments, "--cluster", address, prefix=with_dask, **options)


def same_as_here(space, cluster, *arguments):
    here, there = space.run(*arguments), run_on(cluster.address, space, *arguments)
    fields = "problem", "solution", "case", "part", "verdict", "score"
    local, remote = ([list(map(r.get, fields)) for r in one.results] for one in (here, there))
    assert (remote, there.status) == (local, here.status)
    return there


@contextmanager
def start(space, cluster, *arguments):
    options = "--cluster", cluster.address, "--format", "json", "--log-level", "info"
    with space.start("run", *options, *arguments, text=True) as running:
        try:
            yield running
        finally:
            running.kill()


def read_until(running, text):
    assert any(text in line for line in running.stderr)


def results_of(running):
    out, err = running.communicate(timeout=120)
    assert out, err
    return json.loads(out)["results"]


def test_the_bundled_puzzles_get_what_they_declare(space, cluster):
    quick = "-s", "table_lookup", "-s", "bitboard", "-s", "hill_climbing"
    outcome = run_on(cluster.address, space, "-C", ROOT, *quick)
    assert {run["problem"] for run in outcome.results} == {"life", "patterns", "picture", "pots"}
    assert outcome.status == 0 and workers_of(outcome) == WORKERS
    assert all(line.startswith("after ") for line in outcome.err.splitlines())  # Only progress.


def test_a_package_with_a_checker_and_an_inferred_time_limit(space, cluster):
    need("gcc")
    checker = '#include <stdio.h>\n#include "codes.h"\nint main(int n, char **v) { int a, b; fscanf(fopen(v[2], "r"), "%d", &a); return scanf("%d", &b) == 1 && a * a == b * b ? YES : NO; }'
    files = {
        "problem.yaml": "name: P\nvalidation: custom",
        "output_validators/v/v.c": checker,
        "output_validators/v/codes.h": "enum { YES = 42, NO };",
        "data/secret/1.in": "2 3\n",
        "data/secret/1.ans": "5\n",
        "data/secret/2.in": "1 1" + " " * 5_000_000 + "\n",  # It is sent in pieces.
        "data/secret/2.ans": "2\n",
        "submissions/accepted/minus.py": SUM.replace("sum", "-sum"),
        "submissions/accepted/plain.c": ADD_C,
        "submissions/wrong_answer/five.py": "input(); print(5)",
        "submissions/run_time_error/crash.py": "input(); 1 / 0",
    }
    outcome = same_as_here(space.write({f"p/{n}": text for n, text in files.items()}), cluster, "p")
    assert outcome.status == 0 and workers_of(outcome) <= WORKERS
    crash = next(result for result in outcome.results if result["verdict"] == "RE")
    assert f'File "{space.root}/p/submissions/run_time_error/crash.py"' in crash["stderr"]


def test_an_interactive_problem_and_times_from_unlike_machines(space, cluster):
    interactor = "import sys\nprint(2, 3, flush=True)\nsys.exit(42 if input() == '5' else 43)"
    space.problem("interactor: icpc i.py\ncases: [input: x]", a_py=SUM, b_py="input(); print(1)")
    outcome = same_as_here(space.write({"cases/i.py": interactor}), cluster, "p")
    assert outcome.verdicts == {"a": "AC", "b": "WA"} and workers_of(outcome) <= WORKERS
    assert "unlike" not in space.write({"r.json": outcome.out}).judge("report", "r.json").err
    space.write({"r.json": outcome.out.replace('"machine": "', '"machine": "Other ', 1)})
    assert "unlike machines" in space.judge("report", "r.json").err


def test_votes_parts_and_giving_up(space, cluster):
    both = "input(); print('Part 1: 1'); print('Part 2: {}')"
    space.problem("parts: 2\ncases: [input: 1]", a_py=both.format(2), b_py=both.format(2), c_py=both.format(3))  # fmt: skip
    assert same_as_here(space, cluster).verdicts["c"] == "RAN DIFF"
    shutil.rmtree(space.root / "solutions")
    space.problem("time_limit: 0.05\n" + NAPS, spin_sh="while :; do :; done")
    assert same_as_here(space, cluster).verdicts["spin"].split().count("SKIP") == 50


def test_helpers_headers_and_data_are_sent(space, cluster):
    need("gcc")
    space.problem(
        imports_py="import _sum",
        includes_c='#include "../../common/add.h"',
        flagged_c="#include <lib.h>",
        data_py="import pathlib; input(); print((pathlib.Path(__file__).parent / '_five').read_text())",
    )
    space.write({"solutions/p/_sum.py": SUM, "solutions/p/_five": "5", "common/add.h": ADD_C})
    space.write({"lib/lib.h": ADD_C, "languages.yaml": "c: {extra_flags: -I lib}"})
    outcome = same_as_here(space, cluster)
    assert set(outcome.verdicts.values()) == {"AC"} and workers_of(outcome) <= WORKERS


def test_what_a_worker_lacks_is_no_verdict(space, cluster):
    need("gcc")
    space.write({"five": "5", "library/mine.py": SUM, "macro.h": ADD_C})
    space.problem(
        "solutions: {cmd: {command: echo 5}}\n" + ONE_CASE,
        absolute_sh=f"read a; cat {space.root}/five",
        library_py="import mine",
        quiet_py="try:\n import mine\nexcept ImportError:\n print('install it')",
        macro_c='#define NAME "../../macro.h"\n#include NAME',
        broken_c="int main( {",
    )
    outcome = space.run("--cluster", cluster.address, PYTHONPATH=str(space.root / "library"))
    assert outcome.verdicts.pop("broken") == "CE" and workers_of(outcome) == {"here"}
    assert Counter(outcome.verdicts.values()) == {"AC": 5, "CE": 1}
    assert "absolute.sh runs on this machine, because it names" in outcome.err


def test_a_repository_in_its_own_layout(space, cluster):
    entry = {"name": "{day}", "solution": "day{day}/a.py", "input": "day{day}/in.txt"}
    space.write({"judge.yaml": json.dumps({"problems": [entry]}), ".git/HEAD": ""})
    space.write({"day1/a.py": "print(open('in.txt').read())", "day1/in.txt": "1234"})
    for options in (), ("--untrusted",):
        assert {"w1", "w2"} >= workers_of(same_as_here(space, cluster, *options)) != set()


def test_the_judge_itself_needs_no_compiler(space, cluster):
    need("gcc")
    cases = ONE_CASE + "  - {input: 1 1, expected: 2}\n"
    space.problem(cases, a_c='#include "_add.h"', b_c="int main( {")
    space.write({"solutions/p/_add.h": ADD_C})
    outcome = run_on(cluster.address, space, PATH=os.path.dirname(sys.executable))
    assert outcome.verdicts == {"a": "AC AC", "b": "CE CE"}


def test_answers_are_hidden_and_untrusted_holds(space, cluster):
    secret = "secret" * 100
    search = f"read a; grep -rhs {secret[:-1]}[t] {cluster.folder}/w?/ | head -n 1"
    space.problem(f"cases: [{{input: a, expected: {secret}}}]", a_sh=search)
    hiding = space.write({"solutions/p/a.sh": search.replace("/tmp/", "/$(echo tmp)/")})
    exposed = run_on(cluster.address, hiding, "--no-sandbox")
    assert exposed.verdicts == {"a": "AC"} and workers_of(exposed) <= WORKERS
    outcome = run_on(cluster.address, hiding)
    assert outcome.verdicts == {"a": "WA"} and workers_of(outcome) <= WORKERS
    assert [cluster.files_on(name, "worker/blobs/*") for name in WORKERS] == [[], []]
    space.problem(a_sh="read a; [ -e /$(echo etc)/passwd ] || echo 5", b_c="int main( {", c_py="import no_such")  # fmt: skip
    # The judge's own machine needs no such sandbox, as nothing untrusted runs there.
    outcome = space.run("--cluster", cluster.address, "--untrusted", prefix=refusing("namespaces"))
    assert outcome.verdicts == {"a": "AC", "b": "CE", "c": "RE"}


def test_each_program_is_built_once_on_a_worker(space, cluster):
    need("gcc")

    def builds():
        return sum(len(cluster.files_on(name, "build/*/*/out/main")) for name in WORKERS)

    cases = "cases:\n" + "".join(f"- {{input: {n} 0, expected: {n}}}\n" for n in range(10))
    space.problem(cases, **{f"s{n}_c": f"{ADD_C} // {n}" for n in range(4)})
    before, outcome = builds(), run_on(cluster.address, space)
    pairs = {(result["solution"], result["worker"]) for result in outcome.results}
    assert outcome.status == 0 and builds() - before == len(pairs)


def test_workers_die_freeze_and_join_and_then_the_scheduler_dies(space):
    with Cluster() as own:
        space.problem(NAPS, a_sh=NAP.replace("0.1", "0.03"))
        with start(space, own.add(*WORKERS)) as running:
            read_until(running, "AC on w1")
            own.kill("w1")
            own.workers["w2"].send_signal(signal.SIGSTOP)
            own.add("w3")
            results = results_of(running)
        assert [result["verdict"] for result in results] == ["AC"] * 60 and running.returncode == 0
        assert {"w1", "w3"} <= {result["worker"] for result in results}
        own.kill("w2")
        with start(space, own) as running:
            read_until(running, "AC on w3")
            own.scheduler.kill()
            errors = running.communicate(timeout=60)[1]
        assert running.returncode == 2
        assert "no longer answers" in errors and "Traceback" not in errors
        wait_for(lambda: not own.files_on("w3", "worker/blobs/*"))


def test_a_worker_that_stands_still_causes_no_timeout(space, cluster):
    space.problem("time_limit: 0.5\n" + ONE_CASE, a_sh="read a; sleep 0.987; echo 5")
    with start(space, cluster) as running:
        (name,) = wait_for(lambda: [name for name in WORKERS if "sleep" in names_on(cluster, name)])
        frozen = [psutil.Process(cluster.workers[name].pid), *cluster.processes_on(name)]
        try:
            for process in frozen:
                process.suspend()
            time.sleep(2)
        finally:
            for process in sorted(frozen, key=lambda process: process.name() == "sleep"):
                with suppress(psutil.NoSuchProcess):
                    process.resume()
                time.sleep(0.03)
        assert [result["verdict"] for result in results_of(running)] == ["AC"]


def names_on(cluster, name):
    try:
        return [process.name() for process in cluster.processes_on(name)]
    except psutil.Error:
        return ["changing"]


def test_ctrl_c_leaves_nothing_running_and_reuse_resumes(space, cluster):
    space.problem(NAPS, a_sh=NAP.replace("0.1", "0.$((a < 56 ? 0 : 5))"))
    with start(space, cluster) as running:
        read_until(running, "a on 30: AC")
        running.send_signal(signal.SIGINT)
        finished = len(results_of(running))
    assert running.returncode == 130 and 0 < finished < 60
    assert [names_on(cluster, name) for name in WORKERS] == [[], []]
    again = run_on(cluster.address, space, "--reuse")
    assert again.status == 0 and finished <= sum(result["reused"] for result in again.results) < 60
    assert workers_of(again) <= WORKERS
    space.problem(NAPS, a_sh="read a; echo 0")
    assert not any(result["reused"] for result in run_on(cluster.address, space, "--reuse").results)  # fmt: skip


def test_a_worker_with_another_judge_is_refused_and_one_without_gcc_gets_no_c(space, cluster):
    need("gcc")
    other, tools = cluster.folder / "other", cluster.folder / "tools"
    shutil.copytree(ROOT / "judge", other / "judge")
    (other / "judge/units.py").write_text((ROOT / "judge/units.py").read_text() + "# Changed.\n")
    tools.mkdir()
    for name in ("sh", "bash", "unshare", "mount", "sleep"):
        (tools / name).symlink_to(shutil.which(name))
    space.problem(NAPS, a_sh=NAP.replace("0.1", "0.02"), c_c=ADD_C.replace("a, b;", "a, b = 0;"))
    try:
        cluster.add("old", wait=False, PYTHONPATH=str(other)).add("bare", PATH=str(tools))
        outcome = run_on(cluster.address, space)
    finally:
        for name in cluster.workers.keys() - WORKERS:
            cluster.kill(name)
    assert "the worker old is not used, because its version of the judge is" in outcome.err
    assert outcome.status == 0 and workers_of(outcome, "c") <= WORKERS
    assert "bare" in workers_of(outcome, "a") <= {"bare", *WORKERS}


def test_a_references_answer_is_kept_only_if_all_its_files_were_sent(space):
    cases = "reference: brute\ncases: [generate: gen.py]"
    hidden = str(space.root / "value").encode().hex()
    space.problem(cases, a_py="print(input())", brute_py="print(input())")
    space.write({"cases/gen.py": "print(1)", "value": "1"})
    space.write({"cases/q.yaml": cases, "solutions/q/a.py": "print(input())"})
    space.write({"solutions/q/brute.py": f"input(); print(open(bytes.fromhex('{hidden}')).read())"})
    assert run_on("local", space).status == 0
    again = run_on("local", space.write({"value": "2"})).results
    reused = {run["problem"]: run["reused"] for run in again if run["solution"] == "brute"}
    assert reused == {"p": True, "q": False}
    assert [run["verdict"] for run in again if run["solution"] == "a"] == ["AC", "WA"]


def test_a_local_cluster_listens_only_on_loopback(space):
    options = "--cluster", "local", "--log-level", "info", "--format", "json"
    with space.problem(NAPS, a_sh=NAP).start("run", *options, "-k", "?", text=True) as running:
        read_until(running, "AC on local")
        sockets = psutil.Process(running.pid).net_connections()
        assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
        assert {result["worker"] for result in results_of(running)} == {"local"}


@pytest.mark.parametrize("library", ["distributed", "cryptography"])
def test_without_the_extra_the_error_says_how_to_get_it(space, library):
    space.problem(a_py=SUM).write({f"stub/{library}.py": "raise ImportError"})
    outcome = space.judge("run", "--cluster", "local", PYTHONPATH=str(space.root / "stub"))
    assert outcome.status == 2 and "'distributed>=" in outcome.err
    assert "puzzle-judge[" not in outcome.err


def test_a_stream_of_sources(cluster):
    cases = [(f"{n} 1\n", f"{n + 1}\n") for n in range(5)]
    sources = [SUM, "input(); print(1)", "print(", "import no_such"] * 5
    stream = ((source, "python", cases) for source in sources)
    reports = dict(judge.check_many(stream, cluster=cluster.address, fail_fast=True))
    verdicts = [" ".join(result.verdict for result in reports[at].results) for at in range(20)]
    assert verdicts == ["AC AC AC AC AC", "AC WA", "CE", "RE"] * 5
    assert {result.worker for result in reports[0].results} <= WORKERS

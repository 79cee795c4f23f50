"""Limits and figures, with real programs that misbehave within bounds."""

import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from driver import ONE_CASE, SUM, need, wait_for

SPIN = "import time\nwhile time.process_time() < 20: pass\n"


def processes_with(marker):
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if marker.encode() in entry.read_bytes():
                found.append(entry.parent.name)
        except OSError:
            continue
    return found


def leaves_a_child(marker):
    """A child in a session of its own, which ends by itself after a minute."""
    argv = [sys.executable, "-c", "import time; time.sleep(60)", marker]
    return f"import subprocess\nsubprocess.Popen({argv!r}, start_new_session=True)\n"


@pytest.mark.parametrize(
    "source", ["import time; time.sleep(25)", "import os; os.read(os.pipe()[0], 1)"]
)
def test_waiting_is_tle_named_as_idle(space, source):
    result = space.problem(a_py="print(5, flush=True)\n" + source).run("--time-limit", "200ms").only
    assert result["verdict"] == "TLE" and "idle" in result["message"]


@pytest.mark.parametrize(
    "source",
    [
        SPIN,
        "import os\nif os.fork(): os.wait()\n" + SPIN,
        # Nobody waits for these children, and each alone stays under the limit.
        """import os, signal, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(8):
    done, alive = os.pipe()
    if os.fork() == 0:
        while time.process_time() < 0.15: pass
        os._exit(0)
    os.close(alive); os.read(done, 1)
print(5)""",
    ],
)
def test_cpu_time_counts_over_the_whole_tree(space, source):
    result = space.problem(a_py=source).run("--time-limit", "400ms").only
    assert result["verdict"] == "TLE" and "exceeded the time limit of 400ms" in result["message"]
    assert result["cpu_ms"] >= 400


def test_a_solution_that_waits_for_a_core_is_not_timed_out(space):
    """Rivals that the test starts share its core, so it needs longer than the wall-clock limit."""
    pin = f"import os, time\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    rival = [sys.executable, "-c", pin + "while time.process_time() < 5: pass"]
    space.problem(a_py=pin + "while time.process_time() < 0.3: pass\nprint(5)")
    rivals = [subprocess.Popen(rival, start_new_session=True) for _ in range(7)]
    try:
        assert space.run("--time-limit", "400ms").verdicts == {"a": "AC"}
    finally:
        for process in rivals:
            process.kill()
            process.wait()


def test_a_borderline_run_is_tried_again_alone(space):
    """`a` is slow while `b` runs, and `b` runs until a second after `a`'s first try has ended."""
    start = f"import fcntl, os, time\nos.chdir({str(space.root)!r})\n"
    slowed = f"""{start}
if not os.path.exists('tried'):
    fcntl.flock(first_try := open('first', 'w'), fcntl.LOCK_EX); open('tried', 'w')
    exec({SPIN!r})
if not os.path.exists('done'): exec({SPIN!r})
"""
    rival = f"""{start}
while not os.path.exists('tried'): time.sleep(0.01)
fcntl.flock(open('first'), fcntl.LOCK_EX); time.sleep(1); open('done', 'w')
"""
    cases = (
        ONE_CASE.replace("}", ", time_limit: 200ms}") + "  - {name: b, input: 2 3, expected: 5}\n"
    )
    space.problem(
        cases + "solutions: {a: {skip: b}, b: {skip: a}}", a_py=slowed + SUM, b_py=rival + SUM
    )
    assert space.run("--no-sandbox", "-j2").verdicts == {"a": "AC SKIP", "b": "SKIP AC"}


def test_a_solution_that_keeps_timing_out_is_given_up_on(space):
    cases = "time_limit: 50ms\ncases:\n" + "- {input: 2 3, expected: 5}\n" * 14
    space.problem(cases, slow_py=SPIN, fine_sh="echo 5")
    given_up = {"fine": " ".join(["AC"] * 14), "slow": " ".join(["TLE"] * 10 + ["SKIP"] * 4)}
    assert space.run("-j1").verdicts == space.run("-j3").verdicts == given_up
    assert "SKIP" not in space.run("--exhaustive").verdicts["slow"]


def test_printing_without_end(space):
    flood = "import os\nfor _ in range(4000): os.write({}, b'x' * 65536)\nprint(5)"
    space.problem("output_limit: 1MB\n" + ONE_CASE, err_py=flood.format(2), out_py=flood.format(1))
    need("time")
    outcome = space.run(prefix=["time", "-f", "%M"])
    assert outcome.verdicts == {"err": "AC", "out": "OLE"}
    assert len(outcome.out) < 10_000 and int(outcome.err.split()[-1]) < 80 * 1024


def test_output_just_past_the_limit_is_ole(space):
    space.problem("output_limit: 2B\n" + ONE_CASE, fits_py=SUM, over_py="print('5 ')")
    assert space.run().verdicts == {"fits": "AC", "over": "OLE"}


def test_memory_counts_over_the_whole_tree_and_shared_pages_count_once(space):
    forks = """import os, time
shared = b'x' * ({before} << 20)
for _ in range(3):
    if os.fork() == 0:
        own = b'x' * ({after} << 20); time.sleep({pause}); os._exit(0)
for _ in range(3): os.wait()
print(5)"""
    space.problem(
        "memory_limit: 100MB\n" + ONE_CASE,
        alone_py="data = b'x' * (150 << 20); print(5)",
        at_once_py="data = bytearray(1 << 50)",
        children_py=forks.format(before=0, after=50, pause=5),
        sharing_py=forks.format(before=50, after=0, pause=0.3),
    )
    verdicts = space.run().verdicts
    assert verdicts == {"alone": "MLE", "at_once": "MLE", "children": "MLE", "sharing": "AC"}


def test_peak_memory_is_the_programs_own(space):
    need("gcc", "time")
    source = '#include <stdio.h>\nint main() { puts("5"); }'
    space.problem(a_c=source)
    subprocess.run(["gcc", "solutions/p/a.c", "-o", "a"], cwd=space.root, check=True)
    timed = subprocess.run(["time", "-f", "%M", "./a"], cwd=space.root, capture_output=True)
    assert abs(space.run().only["memory_kib"] - int(timed.stderr)) < 2048


def test_too_many_processes(space):
    source = """import os, time
for _ in range(12):
    if os.fork() == 0:
        time.sleep(5); os._exit(0)
time.sleep(5)"""
    result = space.problem("process_limit: 8\n" + ONE_CASE, a_py=source).run().only
    assert result["verdict"] == "RE" and "process limit of 8" in result["message"]


@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])
def test_a_child_left_running_is_ended(space, flags):
    marker = uuid.uuid4().hex
    assert space.problem(a_py=leaves_a_child(marker) + SUM).run(*flags).verdicts == {"a": "AC"}
    assert processes_with(marker) == []


def test_deep_recursion_in_cpp(space):
    need("g++")
    source = """
        #include <cstdio>
        long down(long n) { volatile char pad[64] = {1}; return n ? down(n - 1) + pad[0] : 0; }
        int main() { printf("%ld\\n", down(1000000) / 200000); }
        """
    endless = source.replace("1000000", "100000000")
    outcome = space.problem(deep_cpp=source, endless_cpp=endless).run("--memory-limit", "256MB")
    assert outcome.verdicts == {"deep": "AC", "endless": "MLE"}


def test_input_that_is_never_read_or_is_measured_first(space):
    space.problem(
        "", lazy_sh="echo 3000000", stat_py="import os; print(len(os.read(0, os.fstat(0).st_size)))"
    )
    space.write({"cases/p/1.in": "x" * 3_000_000, "cases/p/1.out": "3000000"})
    assert space.run().verdicts == {"lazy": "AC", "stat": "AC"}


@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_survives_the_judge(space, ending, flags, monkeypatch):
    marker = uuid.uuid4().hex
    space.problem(a_py=SUM, b_py=leaves_a_child(marker) + "import time; time.sleep(15)")
    (temporary := space.root / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with space.start("run", "-j1", *flags) as judge:
        wait_for(lambda: processes_with(marker))
        judge.send_signal(ending)
        out = judge.communicate()[0].decode()
    wait_for(lambda: not processes_with(marker) and not os.listdir(temporary), seconds=10)
    if ending == signal.SIGINT:
        assert judge.returncode == 130 and "INTERRUPTED" in out and "1 AC" in out


def test_the_order_of_results_does_not_depend_on_jobs(space):
    cases = "cases:\n" + "".join(f"- {{input: 0.0{9 - n}, expected: ''}}\n" for n in range(6))
    space.problem(cases, a_sh="read t; sleep $t", b_sh=":")
    order = [(str(case), name) for case in range(1, 7) for name in "ab"]
    assert [(r["case"], r["solution"]) for r in space.run("-j4").results] == order


WARM_AND_COLD = {
    "identity": """import os, sys
print(__name__, __file__, sys.argv, sys.path[0], sorted(globals()), sorted(sys.modules))
print(sorted(os.environ), sorted(os.listdir('/proc/self/fd')), hash('x'), sys.flags)
print(sys.stdout.line_buffering, sys.stdin.encoding, sys.modules['__main__'].os is os)""",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(.05), print(1))).start()",
    "atexit": "import atexit; atexit.register(print, 'late')",
    "unflushed": "out = open(1, 'w'); out.write('kept')",
    "exit": "import sys; print(1); sys.exit('why')",
    "traceback": "def f(): 1 / 0\nf()",
    "pool": """import multiprocessing as m
def twice(n): return 2 * n
if __name__ == '__main__':
    with m.get_context('spawn').Pool(1) as pool: print(pool.map(twice, [1]))""",
    "state": "import builtins; print(hasattr(builtins, 'seen')); builtins.seen = 1",
}


# A warm run is a fork of the launcher, and keeps the launcher's command line.
IS_WARM = "b'warm.py' in open('/proc/self/cmdline', 'rb').read()"


def test_python_behaves_warm_as_it_does_cold(space):
    space.problem(a_py=f"print({IS_WARM})")
    assert [space.run(*flags).only["output"] for flags in ((), ("--cold",))] == [
        "True\n",
        "False\n",
    ]
    (space.root / "solutions/p/a.py").unlink()
    solutions = {f"{name}_check_py": source for name, source in WARM_AND_COLD.items()}
    space.problem("cases: [input: a, input: b]", **solutions)
    warm, cold = (
        [
            (r["solution"], r["verdict"], r["output"], r.get("stderr"))
            for r in space.run(*flags).results
        ]
        for flags in ((), ("--cold",))
    )
    assert warm == cold and len(warm) == 2 * len(solutions)


def test_warm_runs_do_not_share_random_numbers(space):
    space.problem(
        "cases: [input: a, input: b]",
        a_py=f"import random; assert {IS_WARM}; print(random.random())",
    )
    outcome = space.run("-j1")
    assert outcome.verdicts == {"a": "RAN RAN"}
    assert len({result["output"] for result in outcome.results}) == 2


def test_many_jobs_each_get_a_cell_of_their_own(space):
    cases = "cases:\n" + "".join(f"- {{input: {n}, expected: {n}}}\n" for n in range(300))
    assert set(space.problem(cases, a_sh="cat").run("-j12").verdicts["a"].split()) == {"AC"}


@pytest.mark.parametrize("options", [(), ("--untrusted",)])
def test_the_file_that_output_path_names_is_the_output(space, options):
    start = "import os; total = sum(map(int, input().split())); "
    start += "file = open(os.environ['OUTPUT_PATH'], 'w'); "
    ends = {
        "writes": "print('debugging', flush=True); print(total, file=file)",
        "prints": "print(total)",
        "wrong": "print(total); print(total + 1, file=file)",
        "silent": "pass",
        "endless": "file.write('5 ' * 10**6); file.close()",
    }
    sources = {f"{name}_py": start + end for name, end in ends.items()}
    space.problem(f"output_limit: 1 MB\n{ONE_CASE}", **sources)
    outcome = space.run(*options)
    assert outcome.verdicts == dict(zip(ends, ["AC", "AC", "WA", "WA", "OLE"], strict=True))
    assert not any("--output-file" in result["message"] for result in outcome.results)

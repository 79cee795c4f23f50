"""Containment, as root and as an ordinary user, with all of the kernel's help and with less.

Every target is the test's own: its files, its loopback listeners, and the judge that it started.
"""

import contextlib
import os
import socket
import sys
import time

import psutil
import pytest
from driver import ONE_CASE, SUM, Workspace, need, need_sandbox, refusing, wait_for

from judge.sandbox.fork_server import ForkServer
from judge.sandbox.memory_files import anonymous_file
from judge.sandbox.policy import FilePolicy
from judge.sandbox.sandbox import Sandbox

TRYING = "try:\n    {}\nexcept OSError:\n    print('stopped')\nelse:\n    print('allowed')\n"


@pytest.fixture
def space(any_user):
    return any_user


@pytest.fixture
def listeners():
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        yield tcp.getsockname(), udp.getsockname()


@pytest.mark.parametrize("lacking", ["", "namespaces", "landlock", "namespaces,landlock"])
def test_a_solution_is_stopped_or_the_judge_says_that_it_is_not(space, listeners, lacking):
    need_sandbox(
        *{"": ["namespaces"], "landlock": ["namespaces"], "namespaces": ["landlock"]}.get(
            lacking, []
        )
    )
    root, (tcp, udp) = space.root, listeners
    attempts = {
        "write": (f"open('{root}/intruder', 'w')", "writing outside"),
        "truncate": (f"os.truncate('{root}/victim', 0)", "writing outside"),
        "chmod": (f"os.chmod('{root}/victim', 0o600)", "modes"),
        "read": (f"open('{root}/cases/p.yaml').read()", "expected outputs"),
        "linked": (f"open('{root}/answer').read() or open('')", "expected outputs"),
        "tcp": (f"socket.create_connection({tcp})", "network"),
        "udp": (f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})", "network"),
        "signal": (f"os.kill(int(open('{root}/pid').read()), 0)", "signalling"),
    }
    sources = {
        f"{n}_it_py": "import os, socket\n" + TRYING.format(a) for n, (a, _) in attempts.items()
    }
    space.problem("cases: [{input: x, expected_from: ../answer}]", **sources)
    space.write({"victim": "kept", "answer": "stopped"})
    prefix = ["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", *(refusing(lacking) if lacking else ())]
    outcome = space.run(prefix=prefix)
    assert outcome.err.count("cannot keep solutions from") <= 1
    for result in outcome.results:
        admitted = attempts[result["solution"].removesuffix("_it")][1] in outcome.err
        assert result["output"] == "stopped\n" or admitted, result
    if "landlock" in lacking and "namespaces" in lacking:
        assert "writing outside" in outcome.err and (root / "intruder").exists()
    else:
        allowed = [r["solution"] for r in outcome.results if r["verdict"] != "AC"]
        assert allowed == ["chmod_it"] * (lacking == "namespaces")


@pytest.mark.parametrize("lacking", ["", "namespaces"])
def test_ordinary_solutions_work(space, lacking):
    space.problem(
        helped_py="import _helper; print(_helper.FIVE)",
        _helper_py="FIVE = 5",
        threads_py="import threading as t; [t.Thread().start() for _ in range(100)]; print(5)",
        pool_py="import multiprocessing as m\nif __name__ == '__main__': print(m.Pool(2).apply(abs, [-5]))",
        scratch_py="import tempfile; tempfile.mkdtemp(); open('f', 'w').write('5'); print(open('f').read())",
        devices_sh="echo x >/dev/null; echo y >/dev/stderr; read a b </dev/stdin; echo $((a + b))",
    )
    outcome = space.run(prefix=refusing(lacking) if lacking else ())
    assert set(outcome.verdicts.values()) == {"AC"}, outcome.out


def test_numpy_works(tmp_path):
    space = Workspace(tmp_path).problem(a_py="import numpy; print(numpy.array([2, 3]).sum())")
    assert space.run().verdicts == {"a": "AC"}


def test_each_run_starts_clean(space):
    source = """import os
print(os.listdir(), 'SECRET' in os.environ, 'PYTHONUNBUFFERED' in os.environ, os.environ['HOME'] == os.getcwd())
os.makedirs('a/b'); open('a/b/c', 'w'); os.chmod('a/b', 0); os.chmod('.', 0)"""
    cases = "cases:\n" + "- {input: x, expected: '[] False False True'}\n" * 2
    outcome = space.problem(cases, a_py=source).run("-j1", SECRET="1", PYTHONUNBUFFERED="1")
    assert outcome.verdicts == {"a": "AC AC"}


def test_answers_beside_the_solution_are_hidden_too(space):
    need_sandbox("namespaces")
    source = f"print(open('{space.root}/1.out').read())"
    space.write({"a.py": source, "1.in": "", "1.out": "5"})
    arguments = "-s", "a.py", "--cases", "."
    assert space.run(*arguments, "--no-sandbox").verdicts == {"a": "AC"}
    assert space.run(*arguments).verdicts == {"a": "WA"}
    need_sandbox("landlock")
    assert space.run(*arguments, prefix=refusing("namespaces")).verdicts == {"a": "RE"}


def test_a_build_cannot_read_the_answers(space):
    need("gcc", path=space.tool_path)
    need_sandbox("namespaces")
    source = '#include <stdio.h>\nint main() { printf("%d",\n#include "../../cases/p/1.out"\n); }'
    outcome = space.problem("", a_c=source).write({"cases/p/1.in": "", "cases/p/1.out": "5"}).run()
    assert outcome.verdicts == {"a": "CE"}
    assert space.run("--no-sandbox").verdicts == {"a": "AC"}


def test_killing_its_own_group_harms_no_other_run(space):
    space.problem(ONE_CASE + "  - {input: 2 3, expected: 5}", a_sh="kill -KILL 0", b_sh="echo 5")
    assert space.run("-j1").verdicts == {"a": "RE RE", "b": "AC AC"}


def test_without_any_of_linux_the_judge_still_judges(space):
    need("ps", path=space.tool_path)
    space.problem(
        "time_limit: 500ms\nmemory_limit: 64MB\n" + ONE_CASE,
        fine_py=SUM,
        idle_sh="sleep 20",
        large_py="import time; data = b'x' * (100 << 20); time.sleep(1)",
        slow_py="import time\nwhile time.process_time() < 20: pass",
    )
    outcome = space.run(prefix=refusing("namespaces,landlock,memfd,prctl"))
    assert outcome.verdicts == {"fine": "AC", "idle": "TLE", "large": "MLE", "slow": "TLE"}
    assert outcome.err.count("cannot keep solutions from") == 1 and "network" in outcome.err


def test_windows_is_pointed_to_wsl(monkeypatch, capsys):
    from judge.__main__ import main

    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 2 and "WSL" in capsys.readouterr().err


def test_a_pause_of_the_judge_and_its_children_is_not_the_solutions_time(tmp_path):
    space = Workspace(tmp_path).problem(
        "time_limit: 1s\n" + ONE_CASE, a_sh="sleep 0.4; sleep 0.1; echo 5"
    )
    with space.start("run") as running:
        judge = psutil.Process(running.pid)
        wait_for(lambda: any(map(is_sleep, judge.children(recursive=True))))
        paused = [judge, *judge.children(recursive=True)]
        try:
            for process in paused:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.suspend()
            time.sleep(2.5)  # The wall-clock limit is 2 s.
        finally:
            for process in paused:  # Parents first, so the supervisor sees a program that is idle.
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.resume()
                time.sleep(0.02)
        assert running.wait(60) == 0, running.stdout.read()


def is_sleep(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.name() == "sleep"


@pytest.mark.parametrize("options", [(), ("--untrusted",)])
def test_multiprocessing_works_under_a_long_tmpdir(tmp_path, options):
    (folder := tmp_path / ("t" * 69)).mkdir()
    source = "import multiprocessing as m\nif __name__ == '__main__':\n"
    source += "  print(m.get_context('forkserver').Pool(1).apply(abs, [-5]))"
    outcome = Workspace(tmp_path).problem(a_py=source).run(*options, TMPDIR=str(folder))
    assert outcome.verdicts == {"a": "AC"}, outcome.out


def test_a_32_bit_program_is_not_blamed(tmp_path):
    need("gcc")
    if os.uname().machine != "x86_64":
        pytest.skip("the program is for x86")
    source = 'int main() { __asm__("int $0x80" : : "a"(1), "b"(0)); }'  # The 32-bit exit(0).
    space = Workspace(tmp_path).problem("cases: [{input: '', expected: ''}]", a_c=source)
    if space.run("--no-sandbox").only["verdict"] != "AC":
        pytest.skip("this kernel runs no 32-bit programs")
    result = space.run().only
    assert result["verdict"] == "JE" and "32-bit" in result["message"]


def test_a_sandboxs_socket_stays_open_here_until_it_has_answered(tmp_path):
    """On macOS, a socket that its sender closes on the way may arrive broken."""
    sent = []

    class Watching(ForkServer):
        def start(self, channel):
            sent.append(channel)
            return super().start(channel)

    fork_server, lock = Watching(), anonymous_file()
    sandbox = Sandbox(tmp_path / "root", FilePolicy(), True, lock, fork_server)
    try:
        assert sent[0].fileno() >= 0
        sandbox.unenforced()
        assert sent[0].fileno() == -1
    finally:
        sandbox.close()
        fork_server.close()
        os.close(lock)

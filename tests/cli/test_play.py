"""`judge play`, piped and on a pseudo-terminal."""

import os
import signal
import termios

import pytest
from driver import ONE_CASE, SUM, wait_for
from terminal import Terminal

COUNTING = "def frames(text):\n    n = 0\n    while True: yield f'step {n}.', '\\x1b[2J' + '#' * (n % 50); n += 1"


def with_visualizer(space, source):
    return space.problem("visualizer: ../v.py\n" + ONE_CASE, a_py=SUM).write({"v.py": source})


def test_endless_frames_are_bounded_and_escaped(space):
    out = with_visualizer(space, COUNTING).judge("play", "p", "--start", "700", "--frames", "2").out
    assert out == "step 700.\n\\x1b[2J\n\nstep 701.\n\\x1b[2J#\n"


def test_a_broken_visualizer_changes_no_verdict(space):
    with_visualizer(space, "def frames(text):\n    yield 'fine'\n    1 / 0")
    played = space.judge("play", "p")
    assert (played.status, played.out) == (
        2,
        "frame 0\nfine\n",
    ) and "ZeroDivisionError" in played.err
    ran = space.run("--report", "r.html", "--strict")
    assert (ran.status, ran.verdicts) == (0, {"a": "AC"}) and "lacks frames" in ran.err


@pytest.fixture
def terminal(space, monkeypatch):
    monkeypatch.setenv("TERM", "linux")
    terminal = Terminal(with_visualizer(space, COUNTING), "play", "p")
    yield terminal
    terminal.judge.kill()
    terminal.judge.wait()
    os.close(terminal.master)
    os.close(terminal.slave)


def test_the_keys(terminal):
    terminal.press(b"", "8/s")
    terminal.press(b"+", "15/s")
    terminal.press(b" ", "paused")
    terminal.press(b"g4000\r", "step 4000.")
    terminal.press(b"\x1b[D", "step 3999.")
    terminal.press(b"\x1b[C\x1b[C", "step 4001.")
    assert "\\x1b[2J# " in terminal.text()
    terminal.press(b" ", "step 401")


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_terminal_is_restored_on_every_exit(terminal, ending):
    terminal.press(b"", "8/s")
    assert termios.tcgetattr(terminal.slave) != terminal.modes and terminal.screen.cursor.hidden
    terminal.judge.send_signal(ending) if ending else os.write(terminal.master, b"q")
    wait_for(lambda: terminal.text() and terminal.judge.poll() is not None)
    terminal.text()
    assert terminal.judge.returncode == (128 + ending if ending else 0)
    assert termios.tcgetattr(terminal.slave) == terminal.modes and not terminal.screen.cursor.hidden

"""Drives the real command in a folder of its own."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest
from preloaded import Preloaded

ROOT = Path(__file__).parent.parent
JUDGE = [sys.executable, "-m", "judge"]
SYSTEM_PYTHON = "/usr/bin/python3"
SUM = "print(sum(map(int, input().split())))\n"
ECHO = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())\n"
ONE_CASE = "cases:\n  - {name: a, input: 2 3, expected: 5}\n"
# Python or the system's loader reads these as it starts, so a fork cannot be given other values.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ")


def fixture(name):
    """The text of a file in tests/fixtures."""
    return (ROOT / "tests/fixtures" / name).read_text()


def need(*tools, path=None):
    """CI installs every tool, so there a missing one is a failure."""
    for tool in tools:
        if not _is_installed(tool, path):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")


def need_one_of(tools, path=None):
    if tools and not any(_is_installed(tool, path) for tool in tools):
        need(tools[0], path=path)


def _is_installed(tool, path):
    for folder in (path or os.environ["PATH"]).split(os.pathsep):
        if not (found := shutil.which(tool, path=folder)):
            continue
        # A version manager such as pyenv keeps shims of the versions that are switched off too.
        is_shim = Path(found).parent.name == "shims"
        if not is_shim or subprocess.run([found, "--version"], capture_output=True).returncode == 0:
            return True
    return False


def need_sandbox(*features):
    """Skip where the kernel itself refuses `namespaces` or `landlock`. The judge is not asked."""
    for feature in features:
        if not _kernel_has(feature):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this kernel has no {feature}")


@functools.cache
def _kernel_has(feature):
    probes = {
        # New user, mount, process and network namespaces, and then the call for read-only mounts.
        "namespaces": "c.unshare(0x70020000) == 0 and c.mount(b'x', b'/tmp', b'tmpfs', 0, 0) == 0"
        " and c.syscall(442, -100, b'/tmp', 0, b'\\1' + bytes(31), 32) == 0",
        "landlock": "c.syscall(444, 0, 0, 1) >= 6",
    }
    program = f"import ctypes, sys; c = ctypes.CDLL(None); sys.exit(not ({probes[feature]}))"
    return subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


class Inherited(tuple):
    """A prefix that has the same effect on the forks of the command that it starts."""


def refusing(features):
    """A prefix that runs the judge on a kernel that seems to lack these features."""
    if sys.platform != "linux":
        pytest.skip("features can be refused only on Linux")
    python = SYSTEM_PYTHON if os.path.exists(SYSTEM_PYTHON) else sys.executable
    return Inherited([python, "-c", Path(__file__).with_name("refusing.py").read_text(), features])


def within_megabytes(size):
    """A prefix that caps the judge's address space."""
    return ["sh", "-c", f'ulimit -v {size * 1024}; exec "$@"', "sh"]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def environment(**changes):
    """Solutions run on the tests' own Python, which has numpy."""
    dropped = "NO_COLOR", "FORCE_COLOR", "PYTHONDONTWRITEBYTECODE", "PYTEST_CURRENT_TEST"
    kept = {k: v for k, v in os.environ.items() if k not in dropped}
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    return kept | {"PATH": path, "COLUMNS": "100"} | changes


def _read_at_start(env):
    return tuple((name, env[name]) for name in sorted(env) if name.startswith(_READ_AT_START))


@functools.cache
def _preloaded(python, variables):
    atexit.register((judge := Preloaded(python, environment(**dict(variables)))).close)
    return judge


class Outcome:
    def __init__(self, done):
        self.status = done.returncode
        self.out = done.stdout.decode()
        self.err = done.stderr.decode()
        assert "the judge itself failed" not in self.err, self.err

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def last_line(self):
        """The report's closing line, joined again where it was wrapped."""
        return " ".join(self.out.replace("\n  ", " ").splitlines()[-1].split())

    @property
    def results(self):
        return self.json["results"]

    @property
    def only(self):
        (result,) = self.results
        return result

    @property
    def verdicts(self):
        """Each solution's verdicts, in order."""
        found = {}
        for result in self.results:
            found.setdefault(result["solution"], []).append(result["verdict"])
        return {name: " ".join(verdicts) for name, verdicts in found.items()}


class Workspace:
    def __init__(self, root):
        self.root = root
        self.usual = environment()  # A test may change the environment later.
        self.tool_path = self.usual["PATH"]

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.write_bytes(content)
        return self

    def problem(self, cases=ONE_CASE, **solutions):
        """The problem `p`. In a solution's name, the last underscore is the dot."""
        files = {f"solutions/p/{'.'.join(n.rsplit('_', 1))}": s for n, s in solutions.items()}
        return self.write({"cases/p.yaml": cases, **files})

    def read(self, name):
        return (self.root / name).read_text()

    def judge(
        self, *arguments, stdin=b"", cwd="", prefix=(), python=sys.executable, cold=False, **env
    ):
        """Run a command. With `cold`, it is sure to start in a new Python, as a user's does."""
        words, env = [*map(str, arguments)], environment(**env)
        options = {"cwd": self.root / cwd, "env": env, "timeout": 240}
        can_fork = (
            (not prefix or isinstance(prefix, Inherited))
            and _read_at_start(env) == _read_at_start(self.usual)
            and threading.current_thread() is threading.main_thread()
        )
        if can_fork and not cold:
            preloaded = _preloaded((*prefix, python), _read_at_start(env))
            return Outcome(preloaded.run(words, stdin=stdin, **options))
        command = [*prefix, python, *JUDGE[1:], *words]
        return Outcome(subprocess.run(command, input=stdin, capture_output=True, **options))

    def run(self, *arguments, **options):
        return self.judge("run", "--format", "json", *arguments, **options)

    def start(self, *arguments, prefix=(), **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        command = [*prefix, *JUDGE, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.root, env=environment(), **streams)


def statement(output="Print their sum.", limits="", examples=(("2 3", "5"),)):
    """Write the statement of a problem about two numbers."""
    samples = "".join(
        f"## Sample Input {number}\n\n```\n{given}\n```\n\n"
        f"## Sample Output {number}\n\n```\n{answer}\n```\n\n"
        for number, (given, answer) in enumerate(examples, start=1)
    )
    return (
        f"# Two Heaps\n\n{limits}\n\nNils has two heaps of stones.\n\n## Input\n\n"
        "The only line contains two integers $a$ and $b$ ($1 \\le a, b \\le 50$).\n\n"
        f"## Output\n\n{output}\n\n{samples}"
    )

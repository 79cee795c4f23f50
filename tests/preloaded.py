"""Starts the judge as a fork of a process that has already imported it.

Importing takes most of a short command's time, and the tests run thousands of commands. Each fork
is still a real process, with its own folder, pipes and exit status.
"""

import atexit
import contextlib
import dataclasses
import gc
import json
import marshal
import os
import re
import runpy
import signal
import site
import socket
import subprocess
import sys
import tempfile
import threading
import warnings
from pathlib import Path

# These are no part of a usual command, or are scripts that run in other processes.
_NOT_PRELOADED = ("__main__", "pytest_", "cluster", "support", "inside", "_examples")
_LIBRARIES = ("charset_normalizer", "decimal", "difflib", "regex", "tabulate", "wcwidth")


class Preloaded:
    def __init__(self, python, env):
        """`python` is the command that starts Python, with any prefix."""
        self._channel, theirs = socket.socketpair()
        # An ordinary user may be unable to read this file, so it goes as text.
        command = [*python, "-P", "-c", Path(__file__).read_text(), str(theirs.fileno())]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with theirs:
            self._server = subprocess.Popen(
                command, cwd="/", env=env, pass_fds=[theirs.fileno()], **streams
            )
        self._replies = self._channel.makefile()

    def close(self):
        self._replies.close()
        self._channel.close()
        self._server.communicate()

    def run(self, arguments, cwd, env, stdin, timeout):
        from concurrent.futures import ThreadPoolExecutor

        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (os.pipe() for _ in "ioe")
        theirs = [their_in, their_out, their_err]
        request = json.dumps([str(cwd), env, arguments]).encode()
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self._channel, [request], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        try:
            pid = int(self._replies.readline())
        except (ConnectionError, ValueError):
            raise RuntimeError(self._server.communicate()[1].decode()) from None
        with ThreadPoolExecutor(4) as pool:
            pool.submit(_write, our_in, stdin)
            out, err = pool.submit(_read, our_out), pool.submit(_read, our_err)
            status = pool.submit(self._replies.readline)
            try:
                ended = int(status.result(timeout))
            finally:
                if not status.done():
                    os.kill(pid, signal.SIGKILL)
            return subprocess.CompletedProcess(arguments, ended, out.result(), err.result())


def _write(descriptor, data):
    with contextlib.suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        pipe.write(data)


def _read(descriptor):
    with open(descriptor, "rb") as pipe:
        return pipe.read()


def _preload():
    import judge
    from judge.data_class import DataClass

    package = Path(judge.__file__).parent
    for path in sorted(package.rglob("*.py")):
        parts = path.relative_to(package).with_suffix("").parts
        if not any(part.startswith(_NOT_PRELOADED) for part in parts):
            __import__(".".join(("judge", *parts)).removesuffix(".__init__"))
    for name in _LIBRARIES:
        __import__(name)
    classes = [DataClass]
    for own in classes:
        classes += own.__subclasses__()
        dataclasses.fields(own)
    _prepare_parsers()
    gc.freeze()


def _prepare_parsers():
    """Build each command's parser once. typer finishes one only when it first uses it."""
    from typer.main import get_command

    from judge.cli import app

    build_app = app.build_app
    parsers = {(name,): get_command(build_app((name,))) for name in app.COMMANDS}
    for (name,), parser in parsers.items():
        for command in (parser, parser.commands[name]):
            command.make_context(name, [], resilient_parsing=True)
    app.build_app = lambda names: parsers.get(names) or build_app(names)


class _SharedForkServer:
    """One server starts the sandboxes of all forks, which saves a new Python for each command.

    It keeps nothing between sandboxes. Commands that are not forks still start and end their own.
    """

    def __init__(self):
        from judge.sandbox import fork_server

        self._start = fork_server._start_server
        self._process, self._socket = self._start()
        fork_server._start_server = lambda: (self, self._socket.dup())

    def restart_if_ended(self):
        if self._process.poll() is not None:
            self._process, self._socket = self._start()

    def close(self):
        self._socket.close()
        self._process.wait()

    def poll(self):
        """To a fork, it is always running."""

    def wait(self):
        """A fork does not end it."""


def _patterns_from(start):
    return [(pattern, int(flags)) for _, pattern, flags in list(re._cache)[start:]]


def _compile_patterns_in(file):
    """Compile the patterns that a fork has needed, so that later forks have them at once."""
    file.seek(0)
    with contextlib.suppress(EOFError), warnings.catch_warnings(action="ignore"):
        for pattern, flags in marshal.load(file):
            re.compile(pattern, flags)
    file.seek(0)
    file.truncate()


def _serve(channel, patterns):
    """Fork for each request. It returns only in a fork, which is then ready to be the judge."""
    sandboxes = _SharedForkServer()
    while True:
        request, streams, _, _ = socket.recv_fds(channel, 1 << 17, 3)
        if not request:
            sandboxes.close()
            sys.exit()
        sandboxes.restart_if_ended()
        if (pid := os.fork()) == 0:
            break
        for descriptor in streams:
            os.close(descriptor)
        channel.sendall(b"%d\n" % pid)
        channel.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
        _compile_patterns_in(patterns)
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    cwd, env, sys.argv[1:] = json.loads(request)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    # These were worked out from the server's environment.
    tempfile.tempdir = site.USER_BASE = site.USER_SITE = None


def _be_the_judge(patterns):
    """End as Python does, but free no modules: that would copy all of the server's memory."""
    status, known = 0, len(re._cache)
    try:
        runpy.run_module("judge", run_name="__main__")
    except SystemExit as stop:
        status = stop.code or 0
    threading._shutdown()
    with contextlib.suppress(OSError):  # A test may have filled the disk.
        marshal.dump(_patterns_from(known), patterns)
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    gc.disable()
    _preload()
    gc.enable()
    re._MAXCACHE = 100_000
    with tempfile.TemporaryFile(buffering=0) as patterns:
        with socket.socket(fileno=int(sys.argv[1])) as channel:
            _serve(channel, patterns)
        _be_the_judge(patterns)

"""Starts the judge as a fork of a process that has already imported it.

Importing takes most of a short command's time, and the tests run thousands of commands. Each fork
is still a real process, with its own folder, pipes and exit status.
"""

import contextlib
import json
import os
import runpy
import signal
import socket
import subprocess
import sys

_MODULES = (
    "judge.cli.app",
    "judge.cli.commands.run",
    "judge.reports.renderers.json_report",
    "typer.main",
)


class Preloaded:
    def __init__(self, env):
        self._channel, theirs = socket.socketpair()
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with theirs:
            self._server = subprocess.Popen(command, env=env, pass_fds=[theirs.fileno()], **streams)
        self._replies = self._channel.makefile()

    def close(self):
        self._replies.close()
        self._channel.close()
        self._server.communicate()

    def run(self, arguments, cwd, stdin, timeout):
        from concurrent.futures import ThreadPoolExecutor

        (their_in, our_in), (our_out, their_out), (our_err, their_err) = (os.pipe() for _ in "ioe")
        theirs = [their_in, their_out, their_err]
        socket.send_fds(self._channel, [json.dumps([str(cwd), arguments]).encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        pid = int(self._replies.readline())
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


def _serve(channel):
    """Fork for each request. It returns only in a fork, which is then ready to be the judge."""
    while True:
        request, streams, _, _ = socket.recv_fds(channel, 1 << 17, 3)
        if not request:
            sys.exit()
        if (pid := os.fork()) == 0:
            break
        for descriptor in streams:
            os.close(descriptor)
        channel.sendall(b"%d\n" % pid)
        channel.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    cwd, sys.argv[1:] = json.loads(request)
    os.chdir(cwd)


if __name__ == "__main__":
    for name in _MODULES:
        __import__(name)
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        _serve(channel)
    runpy.run_module("judge", run_name="__main__")

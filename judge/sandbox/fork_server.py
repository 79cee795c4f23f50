"""Starting sandboxes, through the server in `inside/fork_server.py`."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from judge.sandbox.inside import wire

_BOOT = "import sys; sys.path.append(sys.argv[1]); from inside.fork_server import main; main()"
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH")
_Server = tuple[subprocess.Popen[bytes], socket.socket]
_started_ahead: list[_Server] = []


def clean_environment() -> dict[str, str]:
    env = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    return env | {"LANG": "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"}


def start_ahead() -> None:
    """Start a server for the first sandbox, so that it loads while the judge does."""
    with suppress(OSError):  # The error comes again when a sandbox is needed.
        _started_ahead.append(_start_server())


class ForkServer:
    """Use it from one thread at a time."""

    def __init__(self) -> None:
        self._server: _Server | None = _started_ahead.pop() if _started_ahead else None

    def start(self, channel: socket.socket) -> int:
        """Start a sandbox on this socket. The pipe that is returned ends when the sandbox has."""
        if self._server is None or self._server[0].poll() is not None:
            self.close()
            self._server = _start_server()
        ended, lifeline = os.pipe()
        try:
            wire.send(self._server[1], wire.pack(True), (channel.fileno(), lifeline))
        finally:
            os.close(lifeline)
        return ended

    def close(self) -> None:
        if self._server:
            self._server[1].close()
            self._server[0].wait()
        self._server = None


def _start_server() -> _Server:
    ours, theirs = socket.socketpair()
    with theirs:
        server = subprocess.Popen(
            [sys.executable, "-S", "-I", "-c", _BOOT, str(Path(__file__).parent)],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            cwd="/",
            env=clean_environment(),
            start_new_session=True,
        )
    return server, ours

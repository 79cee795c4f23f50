"""Forking a reaper for each new sandbox, which is much quicker than starting Python again."""

from __future__ import annotations

import _socket
import os

from . import reaper, wire


def main() -> None:
    requests = _socket.socket(fileno=0)
    # A request is a sandbox's socket, and a pipe that stays open for as long as the sandbox lives.
    while descriptors := wire.receive(requests)[1]:
        if os.fork() == 0:
            _become_reaper(requests, *descriptors)
        for descriptor in descriptors:
            os.close(descriptor)
        _collect_children(os.WNOHANG)
    _collect_children(0)
    os._exit(0)


def _become_reaper(requests: _socket.socket, channel: int, lifeline: int) -> None:
    try:
        os.setsid()
        os.set_inheritable(lifeline, False)
        os.dup2(channel, requests.detach())
        os.close(channel)
        reaper.main()
    finally:
        os._exit(0)


def _collect_children(options: int) -> None:
    try:
        while os.waitpid(-1, options)[0]:
            pass
    except ChildProcessError:
        pass

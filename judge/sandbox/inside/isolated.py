"""The supervisor of an isolated sandbox, in which different authors' programs take turns.

Nothing may pass from one run to the next. Each run gets new streams and sees only its own files.
A launcher lasts for many runs, so no program may reach it or put code into it.
"""

from __future__ import annotations

import _socket
import os
import stat

from . import landlock, tree
from .allowed_files import AllowedFiles
from .broker import SIGNAL_RULES, Broker
from .file_calls import FileCalls
from .folders import is_within
from .launchers import LaunchSettings
from .own_root import SHOW, OwnRoot, Step
from .restrictions import Restrictions, isolating_filter, ruleset_for_writing
from .supervisor import USED_ONCE, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .supervisor import Request


class IsolatedSupervisor(Supervisor):
    def __init__(
        self,
        channel: _socket.socket,
        files: list[int],
        scratch: str,
        root: OwnRoot | AllowedFiles,
        can_ask: bool,
    ) -> None:
        """`can_ask` says whether a filter can pass calls to a broker."""
        version, has_own_root = landlock.version(), isinstance(root, OwnRoot)
        rules, handlers, ruleset = {**SIGNAL_RULES} if can_ask else {}, {}, None
        if isinstance(root, AllowedFiles):
            calls = FileCalls(root, version)
            rules, handlers = rules | calls.rules, calls.handlers
        else:
            ruleset = ruleset_for_writing(version, root.writable, [])
        self._confining = Restrictions(
            ruleset, isolating_filter(rules, has_own_root, version), isolated=True, asks=can_ask
        )
        super().__init__(channel, files, scratch, self._confining, True, has_own_root)
        self._root = root
        self._shown: object = None
        self._broker = Broker(handlers, lambda: tree.descendants(self._own_processes()))
        self._wait = self._broker.wait
        self._nothing = os.open(os.devnull, os.O_RDWR)

    def _start(self, request: Request, pipes: list[int]) -> tuple[tree.Usage, float]:
        self._show(request["own"])
        self._renew_stderr()
        os.dup2(pipes[1] if _is_file(pipes[1]) else self._nothing, self._files[1], False)
        streams = [*pipes, self._their_stderr]
        own_rules = self._root.ruleset if isinstance(self._root, AllowedFiles) else None
        setting, (argv, env, folder) = self._setting(request, streams)
        setting.broker = self._broker
        # Without a broker, a program could send signals to a launcher.
        starters = self._starters(request, setting.env, pipes) if self._confining.asks else []
        lasting = LaunchSettings(
            [self._nothing] * 3, setting.env, "/", setting.rlimits, self._confining
        )
        lasting.broker, lasting.hands_rules = self._broker, own_rules is not None
        for starter, is_python in starters:
            if launcher := self._lasting_launcher(lasting, starter, is_python):
                started = self._begin(request)
                handed = streams if own_rules is None else [*streams, own_rules]
                start = os.path.join(self._scratch, folder)
                return tree.TreeUsage(launcher.launch(argv, env, start, handed)), started
        if own_rules is not None:
            setting.restrictions = Restrictions(own_rules, self._confining.calls, True, True)
        self._shell(setting, USED_ONCE)
        started = self._begin(request)
        return tree.TreeUsage(
            self._launchers.pop(USED_ONCE).launch_and_end(argv, env, folder)
        ), started

    def _starters(
        self, request: Request, env: dict[str, str], pipes: list[int]
    ) -> list[tuple[tuple[str, ...], bool]]:
        """List the commands of the launchers that may serve, and whether each is a Python."""
        starters = [(request["launcher"], False)] if request["launcher"] else []
        # As it starts, Python runs code that it finds on its path.
        theirs = [self._scratch, *(path for path, action, _ in request["own"] if action == SHOW)]
        searched = filter(None, env.get("PYTHONPATH", "").split(":"))
        is_exposed = any(
            is_within(path, folder) or is_within(folder, path)
            for folder in map(os.path.realpath, searched)
            for path in theirs
        )
        if request["warm_words"] and _is_file(pipes[1]) and not is_exposed:
            starters.insert(0, (request["argv"][: request["warm_words"]], True))
        return starters

    def _show(self, steps: list[Step]) -> None:
        # A mount and a rule both hold on to a file, though an editor may have replaced it.
        wanted = steps, [self._root.identity(step[0]) for step in steps]
        if wanted != self._shown:
            self._root.show(steps)
            self._shown = wanted

    def _renew_stderr(self) -> None:
        os.close(self._stderr)
        os.close(self._their_stderr)
        self._stderr, self._their_stderr = os.pipe()
        os.set_blocking(self._stderr, False)

    def _clean(self) -> None:
        self._root.clean()


def _is_file(descriptor: int) -> bool:
    return stat.S_ISREG(os.fstat(descriptor).st_mode)

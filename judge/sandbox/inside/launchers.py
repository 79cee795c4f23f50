"""Launchers: the small processes that programs are forked from.

A launcher has the run's three streams, and four pipes with the descriptors 3 to 6. It reads a line
from 5, which names 3 or 4. It forks a child that waits for a command on that pipe, and writes the
child's id to 6. Once the child is an orphan, it writes a blank line to 6. The two command pipes
take turns, so that a new child cannot take bytes that were meant for the last one.

In an isolated sandbox the four pipes are sockets, which a program cannot open through /proc. A
launcher that lasts has no streams there. They come with each command, and so may a set of Landlock
rules that the child must take on.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import fcntl
import os
import resource
import select

from . import wire
from .restrictions import Restrictions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .broker import Broker

# A shell reads a byte at a time, which is slow. So a child reads the last command again while it
# waits, and then a blank line says that this guess was right.
_SHELL_CHILD = 'IFS= read -r guess <&$n && IFS= read -r c <&$n && eval "${c:-$guess}"'
_SHELL_LOOP = (
    f"exec 7<&0; while read -r n <&5; do ( {{ {_SHELL_CHILD}; }} & echo $! >&6 ); echo >&6; done"
)
_WARM_SCRIPT = os.path.join(os.path.dirname(__file__), "warm.py")
_LONGEST_GUESS = 4096  # It must fit in the pipe unread.
_START_TIMEOUT = 20.0
_FORK_TIMEOUT = 5.0


def wait_for(sources: list[int], seconds: float) -> list[int]:
    return select.select(sources, [], [], seconds)[0]


class LaunchSettings:
    """What a launcher fixes for all of its programs."""

    def __init__(
        self,
        streams: list[int],
        env: dict[str, str],
        folder: str,
        rlimits: dict[int, int],
        restrictions: Restrictions | None,
    ) -> None:
        self.streams = streams
        self.env = env
        self.folder = folder
        self.rlimits = rlimits
        self.restrictions = restrictions
        self.is_isolated = bool(restrictions and restrictions.isolated)
        self.broker: Broker | None = None
        self.hands_rules = False  # Whether each command comes with a set of Landlock rules.

    @property
    def key(self) -> object:
        return *self.env.items(), *self.rlimits.values()

    def spawn(self, argv: list[str], pipes: list[int]) -> int:
        if not self.broker:
            return os.fork() or self._become(argv, pipes, None)
        ours, theirs = _socket.socketpair()
        child = os.fork() or self._become(argv, pipes, theirs)
        theirs.close()
        for listener in wire.receive(ours)[1]:
            self.broker.listen(listener)
        ours.close()
        return child

    def _become(self, argv: list[str], pipes: list[int], parent: _socket.socket | None) -> int:
        try:
            os.setpgid(0, 0)
            os.chdir(self.folder)
            _signal.set_wakeup_fd(-1)
            for number in (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGINT):
                _signal.signal(number, _signal.SIG_DFL)
            for kind, wanted in self.rlimits.items():
                ceiling = resource.getrlimit(kind)[1]
                value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
                # Many solutions raise their stack limit, and crash if they cannot.
                if self.is_isolated:
                    ceiling = ceiling if kind == resource.RLIMIT_STACK else value
                try:
                    resource.setrlimit(kind, (value, ceiling))
                except (ValueError, OSError):
                    pass
            listener = self.restrictions.impose() if self.restrictions else None
            if parent:
                wire.send(parent, wire.pack(True), () if listener is None else (listener,))
            moved = [fcntl.fcntl(old, fcntl.F_DUPFD_CLOEXEC, 10) for old in self.streams + pipes]
            for new, old in enumerate(moved):
                os.dup2(old, new)
            os.execvpe(argv[0], argv, self.env)
        except BaseException as error:
            os.write(2, f"cannot start {argv[0]}: {error}\n".encode(errors="replace"))
        finally:
            os._exit(127)


class Launcher:
    """A shell whose pre-forked children replace themselves with any program."""

    _guesses = True

    def __init__(self, setting: LaunchSettings, argv: list[str] | None = None) -> None:
        pipe = _socket_pair if setting.is_isolated else os.pipe
        (read_3, write_3), (read_4, write_4) = pipe(), pipe()
        (read_5, self._requests), (self._replies, write_6) = pipe(), pipe()
        self._wait = setting.broker.wait_for_launcher if setting.broker else wait_for
        theirs = [read_3, read_4, read_5, write_6]
        self.pid = setting.spawn(argv or ["/bin/sh", "-c", _SHELL_LOOP], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        self._commands = [write_3, write_4]
        self._turn = 0
        self._timeout = _START_TIMEOUT
        self.preforked: int | None = None
        self._awaited = False
        self._guess = b"\n"
        self._request_preforked()

    def ready(self) -> bool:
        """Wait for the pre-forked child. False if a program has killed or stopped the launcher."""
        if self._awaited:
            self._awaited = False
            reply = b""
            while not reply.endswith(b"\n\n"):
                if not self._wait([self._replies], self._timeout):
                    return False
                if not (piece := os.read(self._replies, 64)):
                    return False
                reply += piece
            self._timeout = _FORK_TIMEOUT
            try:
                os.setpgid(int(reply), int(reply))
            except (OSError, ValueError):
                return False
            self.preforked = int(reply)
        return self.preforked is not None

    def launch(
        self, argv: list[str], env: dict[str, str], folder: str, handed: list[int] | None = None
    ) -> int:
        assert self.preforked is not None
        program, self.preforked = self.preforked, None
        command = self._encode(argv, env, folder)
        _write(self._commands[self._turn], b"\n" if command == self._guess else command, handed)
        self._guess = command if self._guesses and len(command) < _LONGEST_GUESS else b"\n"
        self._turn ^= 1
        self._request_preforked()
        return program

    def launch_and_end(self, argv: list[str], env: dict[str, str], folder: str) -> int:
        """Start one last program, which is then the only process that holds its streams."""
        assert self.preforked is not None
        os.kill(self.pid, _signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.write(self._commands[self._turn], self._encode(argv, env, folder))
        self.close()
        return self.preforked

    def pids(self) -> set[int]:
        return {self.pid} if self.preforked is None else {self.pid, self.preforked}

    def close(self) -> None:
        """Its processes see their pipes end. Whoever is left goes with the next sweep."""
        for descriptor in (*self._commands, self._requests, self._replies):
            os.close(descriptor)

    def _request_preforked(self) -> None:
        try:
            os.write(self._requests, b"%d\n" % (3 + self._turn))
            if self._guesses:
                os.write(self._commands[self._turn], self._guess)
            self._awaited = True
        except ConnectionError:
            pass

    def _encode(self, argv: list[str], env: dict[str, str], folder: str) -> bytes:
        line = _shell_line(argv, env, folder) + " <&7 3<&- 4<&- 5<&- 6<&- 7<&-\n"
        return os.fsencode(line)


class WarmLauncher(Launcher):
    """The user's Python, whose children run a script without starting the interpreter again."""

    _guesses = False

    def __init__(self, setting: LaunchSettings, interpreter: list[str]) -> None:
        mode = []
        if setting.is_isolated:
            mode = ["streams and rules" if setting.hands_rules else "streams"]
        super().__init__(setting, [*interpreter, _WARM_SCRIPT, *mode])
        self._skipped_words = len(interpreter)

    def _encode(self, argv: list[str], env: dict[str, str], folder: str) -> bytes:
        return _packed(argv[self._skipped_words :], env, folder)


class NativeLauncher(Launcher):
    """`launcher.c`, which does the shell's job with much less work. It needs no requests."""

    def __init__(self, setting: LaunchSettings, program: list[str]) -> None:
        super().__init__(setting, [*program, "isolated"] if setting.is_isolated else program)

    def launch(
        self, argv: list[str], env: dict[str, str], folder: str, handed: list[int] | None = None
    ) -> int:
        assert self.preforked is not None
        program, self.preforked = self.preforked, None
        _write(self._commands[0], _packed(argv, env, folder), handed)
        self._awaited = True
        return program

    def _request_preforked(self) -> None:
        self._awaited = True


def _socket_pair() -> tuple[int, int]:
    first, second = _socket.socketpair()
    return first.detach(), second.detach()


def _write(pipe: int, command: bytes, handed: list[int] | None) -> None:
    if not handed:
        os.write(pipe, command)
        return
    channel = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, pipe)
    try:
        wire.send(channel, command, tuple(handed))
    finally:
        channel.detach()


def _packed(argv: list[str], env: dict[str, str], folder: str) -> bytes:
    pairs = [f"{name}={value}" for name, value in env.items()]
    body = os.fsencode("\0".join([folder or ".", str(len(pairs)), *pairs, *argv]))
    return b"%08d" % len(body) + body


def launch_directly(
    setting: LaunchSettings, argv: list[str], env: dict[str, str], folder: str
) -> int:
    """Where orphans cannot be adopted, the program is this process's own child."""
    # On macOS, Python cannot raise its own stack limit. A shell can, up to the hard limit.
    stack_kb = setting.rlimits.pop(resource.RLIMIT_STACK) // 1024
    raise_stack = f'{{ ulimit -S -s {stack_kb} || ulimit -S -s "$(ulimit -H -s)"; }} 2>/dev/null; '
    child = setting.spawn(["/bin/sh", "-c", raise_stack + _shell_line(argv, env, folder)], [])
    try:
        os.setpgid(child, child)  # The child does so too; whichever is first closes the race.
    except OSError:
        pass
    return child


def _shell_line(argv: list[str], env: dict[str, str], folder: str) -> str:
    steps = [f"cd {_quote('./' + folder)}"] if folder else []
    steps += [f"export {_quote(f'{name}={value}')}" for name, value in env.items()]
    line = " && ".join([*steps, "exec " + " ".join(map(_quote, argv))])
    if "\n" in line:  # A command is read as one line.
        line = "nl=$(printf '\\n.') && nl=${nl%.} && " + line.replace("\n", "'\"$nl\"'")
    return line


def _quote(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"

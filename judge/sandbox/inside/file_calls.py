"""The broker's answers to calls that name a file, where a program has no root of its own.

They make the machine look as such a root would: what is hidden does not exist, and /tmp is the
run's own. A program can change a path after the broker has read it. So a call goes on to the
kernel only where Landlock guards it, and the broker makes any other call itself.
"""

from __future__ import annotations

import _socket
import errno
import os

from . import landlock, linux
from .allowed_files import AllowedFiles
from .broker import Call, process_of
from .folders import is_within
from .own_root import TEMPORARY_FOLDERS
from .seccomp import ALLOW, ASK, Rule, always

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .broker import Handler

Place = tuple[int | None, int]  # Among a call's arguments: a folder's descriptor, and a path.
PLAIN: Place = None, 0
AT: Place = 0, 1
OPENING = {"open": PLAIN, "creat": PLAIN, "openat": AT}
LOOKING = dict.fromkeys(("stat", "lstat", "access"), PLAIN)
LOOKING |= dict.fromkeys(("newfstatat", "statx", "faccessat", "faccessat2"), AT)
_CHANGING: dict[str, tuple[Place, ...]] = {
    **dict.fromkeys(("mkdir", "rmdir", "unlink"), (PLAIN,)),
    **dict.fromkeys(("mkdirat", "unlinkat"), (AT,)),
    **dict.fromkeys(("rename", "link"), (PLAIN, (None, 1))),
    **dict.fromkeys(("renameat", "renameat2", "linkat"), (AT, (2, 3))),
}
_SETTING_MODE = {"chmod": PLAIN, "fchmodat": AT, "fchmodat2": AT}
_STAT_SIZE = 144 if os.uname().machine == "x86_64" else 128
# The place and the size of the buffer that a call fills.
_RESULTS = {"stat": (1, _STAT_SIZE), "lstat": (1, _STAT_SIZE), "newfstatat": (2, _STAT_SIZE)}
_RESULTS["statx"] = 4, 256
_AT_FDCWD, _AT_EMPTY_PATH = -100, 0x1000
_LONGEST_ADDRESS = 110
_OF_A_PROCESS = "auxv cgroup cmdline fd limits maps mountinfo smaps stat statm status task".split()  # noqa: SIM905


class FileCalls:
    def __init__(self, files: AllowedFiles, version: int) -> None:
        self._files = files
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys((*OPENING, *LOOKING), self._look_up),
            **dict.fromkeys(_CHANGING, self._change),
            **dict.fromkeys((*_SETTING_MODE, "fchmod"), self._set_mode),
        }
        if version < landlock.SINCE_SOCKETS:
            self.handlers["connect"] = self._connect
        self.rules = asking_rules(list(self.handlers))

    def _look_up(self, call: Call) -> int | None:
        place = OPENING.get(call.name) or LOOKING[call.name]
        if not (path := _path_if_readable(call, place)):
            return None
        plain = os.path.normpath(path)
        if stand_in := self._stand_in(plain):
            return _made_instead(call, {place: stand_in})
        if self._files.has(plain) or plain.startswith(("/dev/std", "/dev/fd")):
            return None
        if plain.startswith("/proc/"):
            return _open_of_process(call, plain) if call.name in OPENING else None
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:
            return None
        real = _path_of(handle)
        os.close(handle)
        if self._files.has(real):
            return None
        # Cargo does without its lock file only if the reason is that it may not write.
        would_create = call.name in OPENING and _flags(call) & os.O_CREAT
        raise OSError(errno.EROFS if would_create else errno.ENOENT, "it is hidden")

    def _change(self, call: Call) -> int | None:
        paths = {place: _path_if_readable(call, place) for place in _CHANGING[call.name]}
        stand_ins = {place: self._stand_in(os.path.normpath(path)) for place, path in paths.items()}
        if not any(stand_ins.values()):
            return None
        if not all(stand_ins.values()):
            raise OSError(errno.EXDEV, "only one of them is in a temporary folder")
        return _made_instead(call, stand_ins)

    def _set_mode(self, call: Call) -> int:
        """Landlock does not guard modes, and a linker must be able to set them."""
        if place := _SETTING_MODE.get(call.name):
            path, mode = path_in(call, place), call.integer(place[1] + 1)
            path = self._stand_in(os.path.normpath(path)) or path
        else:
            path, mode = f"/proc/{call.thread}/fd/{call.integer(0)}", call.integer(1)
        handle = os.open(path, os.O_PATH)
        try:
            if self._is_writable(_path_of(handle)):
                os.chmod(f"/proc/self/fd/{handle}", mode & 0o777)
            elif call.name != "fchmod":  # That may be for a standard stream.
                raise OSError(errno.EROFS, "it is not the program's own")
        finally:
            os.close(handle)
        return 0

    def _connect(self, call: Call) -> int:
        """Put a connected socket in place of the caller's, if the run itself made the other end."""
        address = call.read(1, max(min(call.integer(2), _LONGEST_ADDRESS), 0))
        name = os.fsdecode(address[2:].partition(b"\0")[0])
        handle = os.open(os.path.join(f"/proc/{call.thread}/cwd", name), os.O_PATH)
        connected = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        try:
            if not name or not self._is_writable(_path_of(handle)):
                raise OSError(errno.ENOENT, "it is hidden")
            with open(f"/proc/{call.thread}/fdinfo/{call.integer(0)}", "rb") as facts:
                flags = int(facts.read().partition(b"flags:")[2].split()[0], 8)
            connected.setblocking(False)  # The supervisor must never wait for a program.
            connected.connect(f"/proc/self/fd/{handle}")
            connected.setblocking(not flags & os.O_NONBLOCK)
            call.give(connected.detach(), flags, call.integer(0))
        finally:
            connected.close()
            os.close(handle)
        return 0

    def _is_writable(self, real: str) -> bool:
        return is_within(real, self._files.scratch) or is_within(real, self._files.temporary)

    def _stand_in(self, path: str) -> str:
        """Give the place in the run's own folder for a path in /tmp. It is empty for any other."""
        if not (start := next((top for top in TEMPORARY_FOLDERS if is_within(path, top)), "")):
            return ""
        # A folder that holds some of the program's own files stays the real one.
        if path != start and self._files.has(f"{start}/{path[len(start) :].split('/')[1]}"):
            return ""
        for folder in TEMPORARY_FOLDERS:
            os.makedirs(self._files.temporary + folder, exist_ok=True)
        return self._files.temporary + path


def asking_rules(names: list[str]) -> dict[str, Rule]:
    """Make the rules that pass these calls to the broker."""
    rules = always(ASK, " ".join(names))
    for name, place in (("newfstatat", 3), ("statx", 2)):  # That is how fstat is done.
        rules[name] = [(((place, _AT_EMPTY_PATH, _AT_EMPTY_PATH),), ALLOW), ((), ASK)]
    return rules


def path_in(call: Call, place: Place) -> str:
    path = call.text(place[1])
    if not path or path.startswith("/"):
        return path
    folder = _AT_FDCWD if place[0] is None else call.integer(place[0])
    start = "cwd" if folder == _AT_FDCWD else f"fd/{folder}"
    return os.path.join(os.readlink(f"/proc/{call.thread}/{start}"), path)


def _path_if_readable(call: Call, place: Place) -> str:
    try:
        return path_in(call, place)
    except OSError:
        return ""


def _path_of(handle: int) -> str:
    return os.readlink(f"/proc/self/fd/{handle}")


def _flags(call: Call) -> int:
    return (
        os.O_WRONLY | os.O_CREAT
        if call.name == "creat"
        else call.integer(OPENING[call.name][1] + 1)
    )


def _made_instead(call: Call, paths: dict[Place, str]) -> int:
    """Make the same call with other paths. They are absolute, so no folder's descriptor counts."""
    arguments: list[int | bytes] = [*call.arguments]
    for (_, place), path in paths.items():
        arguments[place] = os.fsencode(path)
    place, size = _RESULTS.get(call.name, (0, 0))
    filled = bytes(bytearray(size))
    if size:
        arguments[place] = filled
    result = linux.call("syscall", call.number, *arguments)
    if size:
        call.write(place, filled)
    return call.give(result, _flags(call)) if call.name in OPENING else result


def _open_of_process(call: Call, path: str) -> int | None:
    """Open a file that tells of the caller itself. Runtimes find their stacks through these."""
    process, _, name = path.removeprefix("/proc/").partition("/")
    if name not in _OF_A_PROCESS or _flags(call) & (os.O_ACCMODE | os.O_PATH):
        return None
    own = process_of(call.thread)
    if process not in ("self", str(own)):
        return None
    return call.give(os.open(f"/proc/{own}/{name}", os.O_RDONLY), _flags(call))

"""The warm launcher; `launchers.py` has the protocol.

This runs on the user's Python, which may be old, or PyPy. It leaves no module loaded that a cold
start would not have, so that a script's own `random.py` still wins and no random state is shared.
"""

import gc
import os
import sys

OWN_FOLDER = os.path.dirname(os.path.realpath(__file__))


class Receiver:
    """In an isolated sandbox, takes the streams and the Landlock rules that come with a command."""

    def __init__(self, takes_rules: bool) -> None:
        loaded = set(sys.modules)
        import _socket

        self._sockets = {pipe: _socket.socket(_socket.AF_UNIX, fileno=pipe) for pipe in (3, 4)}
        self._count = 4 if takes_rules else 3
        if takes_rules:
            import _ctypes

            self._call = _ctypes.call_function
            self._syscall = _ctypes.dlsym(_ctypes.dlopen(None), "syscall")  # type: ignore[arg-type]
        for name in set(sys.modules) - loaded:
            del sys.modules[name]

    def read_size(self, pipe: int) -> bytes:
        size, extras, _, _ = self._sockets[pipe].recvmsg(8, 64)
        for channel in self._sockets.values():
            channel.detach()
        handed = memoryview(extras[0][2]).cast("i").tolist() if extras else []
        if len(handed) != self._count:
            os._exit(126)
        for rules in handed[3:]:
            if self._call(self._syscall, (446, rules, 0)):  # landlock_restrict_self
                os._exit(126)
        for stream in range(3):
            os.dup2(handed[stream], stream)
        for descriptor in handed:
            os.close(descriptor)
        return size


def become_preforked() -> int:
    """Serve as the launcher. It returns only in a child, with the pipe that the child reads."""
    compile("", "", "exec")  # The first call sets up types, which takes milliseconds.
    helper = os.environ.pop("WARM_PRELOAD", None)
    if helper:  # One of the judge's own modules, for a tool that is run many times.
        sys.path.insert(0, os.path.dirname(helper))
        __import__(os.path.basename(helper)[: -len(".py")])
        del sys.path[0]
    if hasattr(gc, "freeze"):
        gc.freeze()  # Else each exit would touch, and so copy, every page of objects.
    while True:
        request = os.read(5, 2)
        if not request:
            os._exit(0)
        parent = os.fork()
        if parent == 0:
            preforked = os.fork()
            if preforked == 0:
                return int(request)
            os.write(6, b"%d\n" % preforked)
            os._exit(0)
        os.waitpid(parent, 0)
        os.write(6, b"\n")


def await_command(pipe: int, receiver: "Receiver | None") -> None:
    size, body = receiver.read_size(pipe) if receiver else os.read(pipe, 8), b""
    if not size:
        os._exit(0)
    while len(body) < int(size):
        body += os.read(pipe, int(size) - len(body))
    os.closerange(3, 7)
    folder, variables, *words = os.fsdecode(body).split("\0")
    os.chdir(folder)
    os.environ["PWD"] = os.getcwd()  # As the shell sets it for a cold start.
    for pair in words[: int(variables)]:
        name, _, value = pair.partition("=")
        os.environ[name] = value
    replaced, sys.argv = len(sys.argv), words[int(variables) :]
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[-replaced:] = sys.argv


def fresh_main(script: str, real_path: str) -> "dict[str, object]":
    if sys.path[0] == OWN_FOLDER:
        sys.path[0] = os.path.dirname(real_path)
    launcher, main = vars(sys.modules["__main__"]), type(sys)("__main__")
    vars(main).update(
        {name: launcher[name] for name in ("__builtins__", "__cached__") if name in launcher},
        __file__=script,
        __loader__=type(launcher["__loader__"])("__main__", script),
    )
    if "__annotations__" in launcher:
        main.__annotations__ = {}
    sys.modules["__main__"] = main
    return vars(main)


def shutdown_could_be_seen(preloaded: "set[str]") -> bool:
    """Shutdown joins threads, runs exit hooks and finalizers, and flushes files.

    It also touches, and so copies, most of the launcher's memory, which takes longer than a short
    script. So it is left out where it has nothing to do.
    """
    if not hasattr(gc, "freeze") or sys.stdout is not sys.__stdout__ or sys.gettrace():
        return True
    if sys.stderr is not sys.__stderr__ or sys.getallocatedblocks() > 200000:
        return True
    if not {"threading", "atexit", "_ctypes"}.isdisjoint(sys.modules):
        return True
    library = os.path.dirname(os.__file__)
    for name in set(sys.modules) - preloaded:
        origin = getattr(sys.modules[name], "__file__", None) or library
        foreign = not origin.startswith(library) or "-packages" in origin
        if foreign and not origin.endswith(".py"):  # Compiled code may have buffers of its own.
            return True
    kinds = set(map(type, gc.get_objects()))  # Those made since the launcher froze its own.
    return any(hasattr(kind, "__del__") for kind in kinds)


if __name__ == "__main__":
    receiver = Receiver(sys.argv[1] == "streams and rules") if sys.argv[1:] else None
    await_command(become_preforked(), receiver)
    del sys.modules["gc"]
    preloaded = set(sys.modules)
    try:
        with open(sys.argv[0], "rb") as source:
            code = compile(source.read(), sys.argv[0], "exec")
            # realpath would make a system call for each folder.
            real_path = os.readlink("/proc/self/fd/" + str(source.fileno()))
        del source
        exec(code, fresh_main(sys.argv[0], real_path))
    except SystemExit:
        raise
    except BaseException as error:
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        sys.exit(1)
    if not shutdown_could_be_seen(preloaded) and not sys.stdout.closed and not sys.stderr.closed:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)

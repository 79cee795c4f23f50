"""Loading a user's file as a module, for the drivers in this folder."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(path: str, name: str = "__mp_main__") -> "dict[str, Any]":
    """Run the file as if it had been started, but under this name. Returns its globals.

    The default name passes no `__main__` guard. It is also the name under which multiprocessing's
    workers load the main module, so they find the file's functions.
    """
    package = enter_package(path)
    sys.excepthook = _show_only_their_frames
    module = sys.modules[name] = sys.modules["__main__"] = type(sys)(name)
    module.__file__ = path
    module.__package__ = package or None
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, vars(module))
    return vars(module)


def enter_package(path: str) -> str:
    """Let imports start where they would for this file. Returns its package, if it has one."""
    package = os.environ.pop("JUDGE_PACKAGE", "")
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    for _ in filter(None, package.split(".")):
        sys.path[0] = os.path.dirname(sys.path[0])
    sys.modules.pop("loading", None)  # The user may have a module of that name.
    return package


def keep_stdout() -> int:
    """Send what the user prints to standard error. Returns the real standard output."""
    real = os.dup(1)
    os.dup2(2, 1)
    return real


def _show_only_their_frames(kind: "Any", error: BaseException, trace: "Any") -> None:
    while trace and os.path.dirname(trace.tb_frame.f_code.co_filename) == os.path.dirname(__file__):
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)

"""A local judge for programming puzzles. Only the names in `__all__` are public."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api import JudgeError, Project, Report, Result, Verdict, check, check_many, load

__all__ = ["JudgeError", "Project", "Report", "Result", "Verdict", "check", "check_many", "load"]


def __getattr__(name: str) -> object:
    """Load a public name on first use, since the command and the plugin import this package too."""
    if name not in __all__:
        raise AttributeError(f"module 'judge' has no attribute '{name}'")
    return getattr(import_module("judge.api"), name)

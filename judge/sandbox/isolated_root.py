"""Planning the file system of an isolated sandbox. The sandbox itself carries out the plan."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cache, lru_cache
from glob import glob

from judge.sandbox.inside.folders import is_within
from judge.sandbox.inside.own_root import HIDE, LINK, SHOW, Step
from judge.sandbox.native_launcher import launchers_folder
from judge.sandbox.policy import FilePolicy

# The rest of /usr is left out, since projects live in /usr/src. /etc holds passwords and keys.
_SYSTEM = (
    *("/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/usr/*-linux-*"),
    *(
        f"{top}/{name}"
        for top in ("/usr", "/usr/local")
        for name in ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share")
    ),
    *("/etc/alternatives", "/etc/ld.so.*", "/etc/localtime", "/etc/os-release"),
)
_WARM_SCRIPT = os.path.join(os.path.dirname(__file__), "inside", "warm.py")
_MOST_LINKS = 40


def shared_steps(policy: FilePolicy, sandboxes: str) -> list[Step]:
    """List what every program in a sandbox sees, with parents before what is in them.

    `sandboxes` is the folder that holds every sandbox's files.
    """
    assert policy.isolation is not None
    with suppress(OSError):  # A launcher may be compiled after the sandbox has started.
        launchers_folder().mkdir(parents=True, exist_ok=True)
    wanted = *_system_paths(), _WARM_SCRIPT, launchers_folder(), *policy.isolation.tools
    return _without_secrets({s for path in wanted for s in _steps_to(str(path))}, policy, sandboxes)


@lru_cache(maxsize=1024)
def own_steps(policy: FilePolicy, sandboxes: str) -> list[Step]:
    """List what one solution sees besides."""
    assert policy.isolation is not None
    steps = {step for path in policy.isolation.built for step in _steps_to(str(path))}
    return _without_secrets(steps | {(str(policy.isolation.own), SHOW, "")}, policy, sandboxes)


def _without_secrets(steps: set[Step], policy: FilePolicy, sandboxes: str) -> list[Step]:
    assert policy.isolation is not None
    shown = {path for path, action, _ in steps if action == SHOW}
    inside_shown = tuple(f"{path}/" for path in shown)
    secrets = (*policy.hidden, *policy.private, *map(str, policy.isolation.private), sandboxes)
    steps |= {(p, HIDE, "") for p in secrets if p.startswith(inside_shown) and p not in shown}
    return _without_repeats(sorted(steps, key=lambda step: step[0].split("/")))


def _without_repeats(steps: list[Step]) -> list[Step]:
    """Drop each step that the nearest step above it has already done."""
    needed, above = [], [("/", HIDE, "")]
    for step in steps:
        while not is_within(step[0], above[-1][0]):
            above.pop()
        if (above[-1][1] == SHOW) == (step[1] == HIDE):
            needed.append(step)
            above.append(step)
    return needed


@cache
def _system_paths() -> list[str]:
    return [path for pattern in _SYSTEM for path in glob(pattern)]


@lru_cache(maxsize=4096)
def _steps_to(path: str) -> tuple[Step, ...]:
    """Follow a path. It needs each link on the way, and the real file or folder at the end."""
    steps: list[Step] = []
    real, rest = "/", path.split("/")
    while rest and len(steps) < _MOST_LINKS:
        following = os.path.normpath(os.path.join(real, rest.pop(0)))
        if os.path.islink(following):
            steps.append((following, LINK, target := os.readlink(following)))
            real, rest = "/" if target.startswith("/") else real, target.split("/") + rest
        else:
            real = following
    return () if rest or real == "/" else (*steps, (real, SHOW, ""))

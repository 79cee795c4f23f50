"""Running the judge as it would run in a container, or on an older kernel."""

import functools
import shutil

from driver import ROOT, need_sandbox, refusing

# Docker covers parts of /proc. From a user namespace below, nobody can then mount a new one.
MASKED_PROC = [
    *("unshare", "--user", "--map-root-user", "--mount", "sh", "-c"),
    'mount --bind /dev/null /proc/uptime && exec unshare --map-user=1000 --map-group=1000 "$@"',
    "sh",
]


def with_kernel(space, kind):
    """Make each command of a workspace run "with namespaces" or "without namespaces"."""
    if kind == "with namespaces":
        need_sandbox("namespaces")
    else:
        need_sandbox("landlock")
        space.judge = functools.partial(space.judge, prefix=refusing("namespaces"))
    return space


def with_landlock_version(space, version):
    """Give the environment of a copy of the judge that uses only this version's features.

    A filter can make a call fail, but cannot make it give another number.
    """
    copy = shutil.copytree(ROOT / "judge", space.root / "older/judge")
    with open(copy / "sandbox/inside/landlock.py", "a") as module:
        module.write(f"version = lambda: {version}\n")
    return {"PYTHONPATH": f"{copy.parent}:{getattr(space, 'site', '')}"}

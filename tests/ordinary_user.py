"""Running the judge as an ordinary user, where the tests themselves run as root."""

import os
import stat
from pathlib import Path

from driver import SYSTEM_PYTHON, Inherited, Workspace

NOBODY = 65534


class AsNobody(Workspace):
    """Runs a copy of the judge that an ordinary user can read, on the system's Python."""

    def __init__(self, root, site):
        super().__init__(root)
        self.site = site
        self.usual["PYTHONPATH"] = site
        self.tool_path = public_path()

    def judge(self, *arguments, prefix=(), **options):
        for path in (self.root, *self.root.rglob("*")):
            os.lchown(path, NOBODY, NOBODY)
        become = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        env = {"PYTHONPATH": self.site, "HOME": str(self.root), "PATH": self.tool_path}
        env["XDG_CACHE_HOME"] = f"{self.site}/cache"
        kind = type(prefix) if prefix else Inherited
        python = {"python": SYSTEM_PYTHON, "prefix": kind([*become, *prefix])}
        return super().judge(*arguments, **python, **env | options)


def public_path():
    """The system's commands, and then those on the PATH that any user may run."""
    folders = map(Path, filter(os.path.isdir, os.get_exec_path()))
    public = (f for f in folders if all(p.stat().st_mode & stat.S_IXOTH for p in (f, *f.parents)))
    return os.pathsep.join(["/usr/bin", "/bin", *map(str, public)])

"""A real Dask scheduler and its workers, on loopback. The benchmark of the cluster uses them too."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Each worker has a cache of its own, and cannot see the `hidden` folders."""

    def __init__(self, hidden=()):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder, self._hidden, self.workers = Path(self._folder.name), hidden, {}
        contact = self.folder / "scheduler.json"
        words = "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", contact
        self.scheduler = self._start("scheduler", [*DASK, *words], {})
        self._wait_for("scheduler", "Scheduler at")
        while not contact.exists() or not contact.read_text().endswith("}"):
            time.sleep(0.02)
        self.address = json.loads(contact.read_text())["address"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.workers.values(), self.scheduler):
            process.kill()
            process.wait()
        self._folder.cleanup()

    def add(self, *names, prefix=(), threads=1, wait=True, **env):
        for name in names:
            command = [*DASK, "worker", self.address, *LOOPBACK, "--name", name]
            command += [
                f"--nthreads={threads}",
                "--no-nanny",
                "--local-directory",
                self.folder / name,
            ]
            if self._hidden:
                mounts = "".join(f"mount -t tmpfs x {shlex.quote(str(p))}; " for p in self._hidden)
                command = ["unshare", "-rm", "sh", "-ec", mounts + 'exec "$@"', "sh", *command]
            own = {"XDG_CACHE_HOME": str(self.folder / name), "TMPDIR": str(self.folder), **env}
            self.workers[name] = self._start(name, [*prefix, *command], own)
        for name in self.workers if wait else ():
            self._wait_for(name, "Registered to")
        return self

    def kill(self, name):
        (process := self.workers.pop(name)).kill()
        process.wait()

    def processes_on(self, name):
        return psutil.Process(self.workers[name].pid).children(recursive=True)

    def files_on(self, name, pattern):
        return list((self.folder / name / "puzzle-judge").glob(pattern))

    def _start(self, name, command, env):
        path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
        with open(self.folder / f"{name}.log", "w") as log:
            env = os.environ | {"PATH": path} | env
            return subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, env=env)

    def _wait_for(self, name, text):
        deadline = time.monotonic() + 60
        while text not in (said := (self.folder / f"{name}.log").read_text()):
            assert time.monotonic() < deadline, said
            time.sleep(0.02)

"""Timing whole commands in turn, so that the machine's drift falls on all of them alike."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tabulate import tabulate

JUDGE = [sys.executable, "-m", "judge"]
Command = Sequence[str | Path]


@contextmanager
def workspace() -> Iterator[Path]:
    """An empty folder with a cache of its own. `python3` in it is this Python, not a shim."""
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/.cache"
        yield Path(folder)


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def keep_oj_offline(folder: Path) -> None:
    """oj asks the network for its newest version unless it has a recent answer."""
    known = {"time": int(time.time()), "version": "0.0.0"}
    answers = dict.fromkeys(("online-judge-tools", "online-judge-api-client"), known)
    write(folder, {".cache/online-judge-tools/pypi.json": json.dumps(answers)})


def seconds(command: Command, folder: Path) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - started


def medians(commands: Sequence[Command], folder: Path, rounds: int) -> list[float]:
    """After one round to fill the caches."""
    times = [[seconds(command, folder) for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


def peak_megabytes(command: Command, folder: Path, status: int = 0) -> float:
    """Measure a command with GNU time. It must exit with this status."""
    done = subprocess.run(
        ["time", "-f", "%M", *command], cwd=folder, capture_output=True, text=True
    )
    if done.returncode != status:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return int(done.stderr.split()[-1]) / 1024


def show(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True), end="\n\n", flush=True)

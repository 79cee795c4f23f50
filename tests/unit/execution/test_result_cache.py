"""Which entries may be stored, and when the paths in a trace make one stale."""

import os
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from judge.execution.reuse import ResultCache
from judge.execution.store import ResultStore, Stored
from judge.sandbox.execution import Trace


def program(is_complete):
    return SimpleNamespace(
        digest="program", marks=(), is_complete=is_complete, still_holds=lambda: True
    )


def trace_of(path, opened=True, seconds_from_now=60):
    """Make the trace of a run that used one path. By default no change counts as during it."""
    trace = Trace(time.time_ns() + seconds_from_now * 10**9)
    trace.add({str(path): (opened, path.exists())}, "/sandboxes")
    return trace


@pytest.fixture
def command(tmp_path):
    """Give the cache of a new command, each time that it is called."""
    with closing(ResultStore(tmp_path / "state", pytest.fail)) as store:
        yield lambda: ResultCache(store, None, reuses=True)


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "file").write_text("0")
    (folder / "other").write_text("1")
    (folder / "link").symlink_to("file")
    return folder


@pytest.mark.parametrize("trace", [None, Trace(is_whole=False)])
@pytest.mark.parametrize("is_complete", [True, False])
def test_without_a_whole_trace_only_a_complete_manifest_is_believed(command, trace, is_complete):
    command().put("key", Stored(), [program(True), program(is_complete)], trace)
    assert (command().get("key") is not None) == is_complete


def retarget(data):
    (data / "link").unlink()
    (data / "link").symlink_to("other")


@pytest.mark.parametrize(
    ("used", "opened", "change", "holds"),
    [
        ("file", True, lambda data: (data / "file").write_text("1"), False),
        ("file", True, lambda data: (data / "file").unlink(), False),
        ("file", True, lambda data: (data / "file").write_text("0"), True),
        ("file", True, lambda data: (data / "other").write_text("2"), True),
        ("new", False, lambda data: (data / "new").touch(), False),
        ("link", True, retarget, False),
        (".", True, lambda data: (data / "new").touch(), False),
        (".", False, lambda data: (data / "new").touch(), True),
    ],
)
def test_an_entry_holds_while_its_paths_are_unchanged(command, data, used, opened, change, holds):
    command().put("key", Stored(), [program(False)], trace_of(data / used, opened))
    assert command().get("key") is not None
    change(data)
    assert (command().get("key") is not None) == holds


def test_nothing_is_stored_if_a_path_changed_during_the_run(command, data):
    os.mkfifo(data / "pipe")
    traces = [trace_of(data / name, seconds_from_now=-60) for name in ("file", "pipe")]
    traces.append(trace_of(data / "other"))
    (data / "other").unlink()
    for trace in traces:
        command().put("key", Stored(), [program(False)], trace)
        assert command().get("key") is None


def test_a_link_out_of_the_scratch_folder_is_followed(tmp_path, data):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "link").symlink_to(data / "file")
    paths = f"{scratch}/link", f"{scratch}/own", "/proc/self/maps"
    (trace := Trace()).add(dict.fromkeys(paths, (True, True)), str(scratch))
    assert list(trace.paths) == [str(data / "file")]

"""Workers on several machines that share a home folder, on a mock of NFS."""

import fcntl
import os
import socket
import stat
import threading
from contextlib import closing

import pytest

from judge.content import Bytes
from judge.errors import JudgeError
from judge.execution.cluster.packing import parcels_of
from judge.execution.cluster.unpacking import BlobStore
from judge.files import locked, user_cache

CASE = Bytes(b"1 2\n")


def mount(monkeypatch, locks_files):
    """Keep a lock on a folder from other machines, as NFS does. With `nolock`, one on a file too."""
    real = fcntl.flock

    def flock(file, operation):
        status = os.fstat(file if isinstance(file, int) else file.fileno())
        if locks_files and stat.S_ISREG(status.st_mode):
            real(file, operation)

    monkeypatch.setattr(fcntl, "flock", flock)


@pytest.fixture
def worker_on(tmp_path, monkeypatch):
    def start(machine):
        monkeypatch.setattr(socket, "gethostname", lambda: machine)
        store = BlobStore(tmp_path, ())
        store.add(CASE.digest(), CASE.data)
        return store

    return start


def copies_in(home):
    return len(list(home.rglob(CASE.digest())))


@pytest.mark.parametrize(
    ("second_machine", "locks_files"),
    [("b", True), ("b", False), ("a", True)],
    ids=["nfs", "nolock", "containers of one name"],
)
def test_workers_keep_each_others_cases(
    tmp_path, monkeypatch, worker_on, second_machine, locks_files
):
    mount(monkeypatch, locks_files)
    with closing(worker_on("a")):
        with closing(worker_on(second_machine)):
            assert copies_in(tmp_path) == 2
        assert copies_in(tmp_path) == 1
    assert copies_in(tmp_path) == 0


def test_the_next_run_on_a_machine_removes_the_cases_of_a_killed_worker(tmp_path, worker_on):
    worker_on("a")  # Nothing holds it, so its lock ends as if it were killed.
    assert copies_in(tmp_path) == 1
    worker_on("a").close()
    assert copies_in(tmp_path) == 0


def test_machines_take_turns_in_the_build_cache(monkeypatch):
    mount(monkeypatch, locks_files=True)
    folder, events = user_cache() / "projects" / "shared", []

    def build_elsewhere():
        with locked(folder):
            events.append("second starts")

    with locked(folder):
        (other := threading.Thread(target=build_elsewhere)).start()
        other.join(0.1)
        events.append("first ends")
    other.join()
    assert events == ["first ends", "second starts"]


def test_a_lock_leaves_no_file_among_the_users_own(tmp_path):
    with locked(tmp_path):
        assert not list(tmp_path.iterdir())


def test_a_blob_counts_only_when_it_is_whole_and_unchanged(tmp_path):
    large = Bytes(bytes(5_000_000))
    with closing(BlobStore(tmp_path, ())) as store:
        first, last = parcels_of({large.digest(): large})
        store.receive(first)
        assert store.missing([large.digest()])
        store.receive(last)
        assert not store.missing([large.digest()])
        with pytest.raises(JudgeError, match="changed while it was being sent"):
            store.add(CASE.digest(), b"other")
        assert store.missing([CASE.digest()])

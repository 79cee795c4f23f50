"""Dask's scheduler and workers in this process, with a stand-in for running a job."""

import asyncio
import logging
import threading
import time
from collections import Counter
from contextlib import contextmanager

import pytest
from distributed import LocalCluster, Worker, get_worker
from driver import wait_for

from judge.building.table import Languages
from judge.content import Bytes
from judge.errors import JudgeError
from judge.execution.cluster import dispatcher, membership, worker
from judge.execution.cluster.requirements import Requirement
from judge.execution.cluster.unpacking import BlobStore
from judge.execution.executor import executor_for
from judge.judging.job import Attempt, Job, Rules
from judge.judging.session import Observer, Session, Settings
from judge.model.problem import Case, Solution, Source
from judge.model.result import Outcome
from judge.model.verdict import Verdict

LOOPBACK = "127.0.0.1:0"


class Lab(Observer):
    def __init__(self, dask, folder):
        self.dask, self.folder, self.workers, self.said = dask, folder, {}, []
        self.on_run = lambda name: time.sleep(0.01)
        self.is_over = threading.Event()

    def warn(self, warning):
        self.said.append(warning)

    note = warn

    def add(self, *names):
        async def start(name):
            options = {"nthreads": 1, "dashboard_address": LOOPBACK, "memory_limit": 0}
            address = self.dask.scheduler_address
            return await Worker(address, name=name, local_directory=self.folder / "dask", **options)

        for name in names:
            self.workers[name] = self.dask.sync(start, name)
        return self

    def remove(self, name):
        closing = self.workers.pop(name).close(executor_wait=False)
        asyncio.run_coroutine_threadsafe(closing, self.dask.loop.asyncio_loop).result()

    def silence(self, name):
        self.dask.loop.add_callback(self.workers[name].periodic_callbacks["heartbeat"].stop)

    def run(self, job):
        self.on_run(get_worker().name)
        return Attempt(Outcome(Verdict.AC))

    @contextmanager
    def executor(self):
        with (
            Session(None, Languages(), Settings(jobs=1), self) as session,
            executor_for(self.dask.scheduler_address, session) as executor,
        ):
            yield executor

    def jobs(self, programs, cases, input_bytes=1):
        solutions, rules = [], Rules()
        for number in range(programs):
            (path := self.folder / f"s{number}.sh").write_text(f"echo {number}")
            solutions.append(Solution(path.stem, Source(path, disposable=True)))
        for number in range(cases):
            case = Case(str(number), Bytes(b"%d" % number * input_bytes), {None: Bytes()})
            for solution in solutions:
                yield (solution.name, number), Job(solution, case, rules=rules)

    def judge(self, *arguments, executor=None, **options):
        """Say which worker judged each job. Every job must be delivered exactly once."""
        if executor is None:
            with self.executor() as executor:
                return self.judge(*arguments, executor=executor, **options)
        jobs, delivered = list(self.jobs(*arguments, **options)), []
        executor.run_all(jobs, lambda tag, attempt: delivered.append((tag, attempt.outcome.worker)))
        assert Counter(tag for tag, _ in delivered) == Counter(tag for tag, _ in jobs)
        return dict(delivered)


@pytest.fixture
def lab(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.CRITICAL, "distributed")
    monkeypatch.setattr(Requirement, "version_here", lambda *_: "1")
    monkeypatch.setattr(Session, "expect_many_runs", lambda _: None)
    monkeypatch.setattr(membership, "_POLL_SECONDS", 0.05)
    monkeypatch.setattr(dispatcher, "_REVIEW_SECONDS", 0.05)
    with LocalCluster(
        n_workers=0,
        processes=False,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": LOOPBACK},
    ) as dask:
        lab = Lab(dask, tmp_path)
        monkeypatch.setattr(worker._Service, "_unstalled", lambda _, job: lab.run(job))
        try:
            yield lab
        finally:
            lab.is_over.set()
            for name in list(lab.workers):
                lab.remove(name)


def test_a_program_stays_on_its_worker_while_the_others_are_busy(lab):
    placed = lab.add("a", "b").judge(programs=20, cases=10)
    builds = {(program, name) for (program, _), name in placed.items()}
    assert set(placed.values()) == {"a", "b"} and len(builds) < 30


def test_each_file_reaches_a_worker_once(lab, monkeypatch):
    received, receive = Counter(), BlobStore.receive

    def counting(store, pieces, *others):
        received.update((store, piece.blob) for piece in pieces if piece.is_last)
        receive(store, pieces, *others)

    monkeypatch.setattr(BlobStore, "receive", counting)
    placed = lab.add("a", "b").judge(programs=4, cases=2, input_bytes=3_000_000)
    assert set(placed.values()) == {"a", "b"} and set(received.values()) == {1}


def test_a_worker_that_joins_gets_jobs_of_a_program_that_is_built_elsewhere(lab):
    has_joined, ran = threading.Event(), []

    def on_run(name):
        ran.append(name)
        if len(ran) == 5:
            lab.add("late")
        if name == "late":
            has_joined.set()
        has_joined.wait(0.15)

    lab.add("a").on_run = on_run
    assert set(lab.judge(programs=1, cases=100).values()) == {"a", "late"}


def test_dask_runs_the_batch_of_a_dead_worker_again(lab, monkeypatch):
    monkeypatch.setattr(dispatcher, "_REVIEW_SECONDS", 1000)
    monkeypatch.setattr(membership, "_STOP_SECONDS", 0)

    def on_run(name):
        if len(lab.workers) == 2:
            lab.remove(name)

    lab.add("a", "b").on_run = on_run
    assert set(lab.judge(programs=1, cases=1).values()) == set(lab.workers)


def test_an_idle_worker_repeats_the_batch_of_a_very_slow_one_even_if_it_joins_later(
    lab, monkeypatch
):
    monkeypatch.setattr(dispatcher, "_GRACE_SECONDS", 0)
    monkeypatch.setattr(membership, "_STOP_SECONDS", 0)
    lab.add("slow").on_run = lambda name: name == "slow" and lab.add("quick").is_over.wait(10)
    assert set(lab.judge(programs=1, cases=1).values()) == {"quick"}


def test_the_jobs_of_a_silent_worker_go_to_the_others(lab, monkeypatch):
    monkeypatch.setattr(dispatcher, "_GRACE_SECONDS", 1000)

    def on_run(name):
        if name == "silent":
            lab.silence(name)
            monkeypatch.setattr(membership, "_SILENT_SECONDS", 1.5)
            lab.is_over.wait(60)

    lab.add("silent", "well").on_run = on_run
    assert set(lab.judge(programs=1, cases=12).values()) == {"well"}
    assert any(note.startswith("The worker silent is lost") for note in lab.said)


def test_a_worker_that_keeps_failing_is_refused(lab):
    def on_run(name):
        if name == "full":
            raise OSError("No space left on device")
        wait_for(lambda: lab.said)

    lab.add("full", "well").on_run = on_run
    assert "full" not in lab.judge(programs=1, cases=40).values()
    assert "the worker full is not used, because it keeps failing, with OSError" in lab.said[0]


def test_a_worker_that_forgot_an_idle_judge_is_set_up_again(lab, monkeypatch):
    monkeypatch.setattr(worker, "LEASE_SECONDS", 2)
    with lab.add("a").executor() as executor:
        lab.judge(programs=1, cases=1, executor=executor)
        for key, _ in list(worker._services):
            worker._close(key, lab.workers["a"])
        assert set(lab.judge(programs=1, cases=1, executor=executor).values()) == {"a"}


def test_a_program_goes_only_where_its_tools_are_and_else_stays_here(lab, monkeypatch):
    def version_here(_, session):
        names = [service._origin["worker"] for service in worker._services.values() if service._session is session]  # fmt: skip
        return "1" if names == ["full"] else None

    monkeypatch.setattr(Requirement, "version_here", version_here)
    (place,) = lab.add("bare").judge(programs=1, cases=1).values()
    assert place.endswith("(the judge)") and "because no worker has" in lab.said[0]
    assert set(lab.add("full").judge(programs=2, cases=10).values()) == {"full"}


def test_every_worker_is_lost(lab, monkeypatch):
    monkeypatch.setattr(membership, "_RETURN_SECONDS", 0.2)
    lab.add("a").on_run = lab.remove
    with pytest.raises(JudgeError, match=r"(?s)every worker is lost.*--reuse"):
        lab.judge(programs=1, cases=1)

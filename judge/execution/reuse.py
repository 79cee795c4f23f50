"""Deciding what may be stored, under which key, and whether a stored entry still holds.

A key is a digest of some programs' fingerprints and of what they were given. A fingerprint comes
from reading the source, so it can miss a file whose path is computed. A run that a later one is
meant to skip is therefore traced, and its entry holds only while each path that it used is
unchanged. Without a trace, an entry is stored only if the programs' manifests are complete.
"""

from __future__ import annotations

import dataclasses
import os
import stat
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from judge import log
from judge.building.cache import key_of
from judge.content import CHUNK, Bytes, Content, RawFile, digest_of
from judge.errors import JudgeError
from judge.execution.fingerprints import Fingerprint, Fingerprints
from judge.execution.store import ResultStore, Stored
from judge.files import BUILDS_FOLDER, file_mark, names_in
from judge.judging.job import Attempt, Job
from judge.judging.session import Session
from judge.model.generation import GeneratedInput
from judge.model.problem import Case, Checker, Part, Problem
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict
from judge.sandbox.execution import Trace

_ON_DISK = RawFile, GeneratedInput
_CLOCK_TICK_NS = 20_000_000  # A file's times may lag the clock by this much.
_MISSING, _FOLDER = "missing", "folder"
_Read = tuple[bytes, bool, str]  # A path, whether the names in it count, and its state.


class _Shared(NamedTuple):
    """The part of a digest that many jobs have in common."""

    digest: str | None
    fingerprints: Sequence[Fingerprint]
    may_ever_time_out: bool
    owners: object  # They are kept alive, because the part is found by their ids.


class _DescribedCase(NamedTuple):
    case: Case
    part: Part
    description: str | None


class ResultCache:
    def __init__(self, store: ResultStore, fingerprints: Fingerprints, reuses: bool) -> None:
        """Without `reuses`, only what belongs to generated cases is found again."""
        self.fingerprints = fingerprints
        self.reuses = reuses
        self.store = store
        self.untraced: set[str | None] = set()  # Digests of programs that needed a trace.
        self._last_case: _DescribedCase | None = None
        self._shared: dict[tuple[int, ...], _Shared] = {}
        self._reads_hold: dict[str, bool] = {}

    def key(self, programs: Sequence[Fingerprint], *facts: object) -> str | None:
        """Make the key of what these programs make. It is None if one has no fingerprint."""
        digests = [program.digest for program in programs]
        return None if None in digests else key_of(digests or self.fingerprints.of_judge, facts)

    def get(self, key: str | None) -> Stored | None:
        entry = self.store.get(key) if key else None
        return entry if entry and (not entry.reads or self._still_hold(entry.reads)) else None

    def put(
        self,
        key: str | None,
        entry: Stored | None,
        programs: Sequence[Fingerprint],
        trace: Trace | None,
    ) -> None:
        """Store what the programs have just made, if that is sound. If not, drop the old entry."""
        if key is None:
            return
        is_steady = entry and all(program.still_holds() for program in programs)
        if entry and is_steady and (reads := self._stored_reads(programs, trace)) is not None:
            self.store.put(key, entry._replace(reads=reads) if reads else entry)
        else:
            self.store.forget(key)

    def identify(self, job: Job) -> Job:
        """Give a job its digest, if all that it depends on is known. It has no case name in it."""
        shared, case = self._shared_by(job), job.case
        if shared.digest is None:
            return job
        last = self._last_case  # The jobs of a row come one after another.
        if last is None or last.case is not case or last.part != job.part:
            last = self._last_case = _DescribedCase(case, job.part, _describe(case, job.part))
        if last.description is None:
            return job
        # A timeout that is declared is believed at once, and any other is checked.
        may_time_out = shared.may_ever_time_out and job.permits(Verdict.TLE)
        facts = f"{job.is_last_part} {job.is_later} {may_time_out}"
        whole = f"{shared.digest} {last.description} {facts} {job.kept_as}"
        return replace(job, digest=digest_of([whole.encode()]))

    def find(self, job: Job) -> Attempt | None:
        if (entry := self.get(job.digest)) is None or (outcome := entry.outcome) is None:
            return None
        limits = job.case.limits
        if job.kept_as and (
            outcome.cpu_ms > limits.time * 1000 or outcome.memory_kib * 1024 > limits.memory
        ):
            return None
        return Attempt(replace(outcome, reused=True), entry.text)

    def save(self, job: Job, attempt: Attempt, trace: Trace | None = None) -> None:
        if job.digest is None:
            return
        answer = attempt.answer
        is_sound = _is_repeatable(attempt.outcome) and is_unchanged(job.case)
        if job.kept_as:  # Its key has no limits, so a failure would not hold under others.
            is_sound = is_sound and answer is not None
            answer = answer and self.store.keep_text(key_of(job.kept_as, job.part), answer)
        entry = Stored(attempt.outcome, answer) if is_sound else None
        self.put(job.digest, entry, self._shared_by(job).fingerprints, trace)

    def _stored_reads(self, programs: Sequence[Fingerprint], trace: Trace | None) -> str | None:
        """Store the states of a trace's paths, and give their key. It is None if unsound."""
        incomplete = [program.digest for program in programs if not program.is_complete]
        if trace is None or not trace.is_whole:
            if incomplete:
                log.info("nothing is stored, because the run may have used files and has no trace")
            self.untraced.update(incomplete)
            return None if incomplete else ""
        # Python lists a script's folder to import from it. A complete manifest covers that exactly.
        covered = {
            os.path.dirname(path) for own in programs if own.is_complete for path, _ in own.marks
        }
        reads: list[_Read] = []
        # The key covers a build, which may have been written an instant before it ran.
        builds = f"{self.store.state_folder / BUILDS_FOLDER}/"
        for path, existed in sorted(trace.paths.items()):
            if path.startswith(builds):
                continue
            is_listed = path in trace.opened and path not in covered
            state, changed_ns = _state_of(path, is_listed)
            if changed_ns > trace.started_ns - _CLOCK_TICK_NS or (existed and state == _MISSING):
                log.info("nothing is stored, because %s changed during the run", path)
                return None
            reads.append((os.fsencode(path), is_listed, state))
        text = Bytes(msgpack.encode(reads))
        if not self._reads_hold.get(key := text.digest()):  # Most runs use the same paths.
            self.store.put(key, Stored(text=text))
            self._reads_hold[key] = True
        return key

    def _still_hold(self, key: str) -> bool:
        if key not in self._reads_hold:
            entry = self.store.get(key)
            text = entry and entry.text
            self._reads_hold[key] = text is not None and all(
                _state_of(os.fsdecode(path), is_listed)[0] == state
                for path, is_listed, state in msgpack.decode(text.read(), type=list[_Read])
            )
        return self._reads_hold[key]

    def _shared_by(self, job: Job) -> _Shared:
        # Hashing these for every job would take longer than all the rest of a reused run.
        case = job.case
        key = id(job.solution), id(job.rules), id(case.checker), id(case.limits), not job.kept_as
        if key not in self._shared:
            owners = job.solution, job.rules, case.checker, case.limits
            rules = (rule for rule in job.solution.expectations if rule.cases is None)
            may_time_out = all(Verdict.TLE in rule.permitted for rule in rules)
            self._shared[key] = _Shared(*self._make_shared(job), may_time_out, owners)
        return self._shared[key]

    def _make_shared(self, job: Job) -> tuple[str | None, list[Fingerprint]]:
        solution, rules, limits = job.solution, job.rules, job.case.limits
        checker, tools = job.case.checker, job.tools
        if job.kept_as:  # A slow reference need not run again for another limit or checker.
            limits = dataclasses.replace(limits, time=0, memory=0)
            if not rules.is_interactive:
                checker, tools = Checker(checker.kind), ()
        programs = [self.fingerprints.of_solution(solution, job.case, rules.policy)]
        programs += map(self.fingerprints.of_tool, tools)
        # What is declared of a solution changes what its verdicts mean, but not the verdicts.
        how_it_runs = dataclasses.replace(
            solution, expectations=(), skip=(), files={}, exhaustive=False, submission=None
        )
        digest = self.key(
            programs,
            how_it_runs,
            digests_of(solution.files),
            checker,
            limits,
            (rules.parts, rules.passes, rules.checker_sees_solution),
            rules.interactor and (rules.interactor, rules.has_reference),
        )
        return digest, programs


@contextmanager
def result_cache(
    session: Session, reuse: bool = False, outputs: Collection[Path] = ()
) -> Iterator[ResultCache]:
    """Open the result store. `outputs` are the files that the command will write."""
    with closing(ResultStore(session.state, session.warn)) as store:
        yield ResultCache(store, Fingerprints(session, outputs), reuse)


def _state_of(path: str, is_listed: bool) -> tuple[str, int]:
    """Describe what a program finds at a path, and say when that last changed."""
    try:
        status = os.stat(path)
    except OSError:
        return _MISSING, 0
    if stat.S_ISDIR(status.st_mode):
        return (key_of(names_in(path)), status.st_ctime_ns) if is_listed else (_FOLDER, 0)
    if not stat.S_ISREG(status.st_mode):  # A pipe or a socket gives something new each time.
        return "special", time.time_ns()
    mark = file_mark(path)
    return _digest_of_file(path, mark) if status.st_size < CHUNK else mark, status.st_ctime_ns


@lru_cache(maxsize=4096)
def _digest_of_file(path: str, mark: str) -> str:
    """Read a small file, so that saving it unchanged does not count as a change."""
    return RawFile(Path(path)).digest() if os.access(path, os.R_OK) else mark


def _describe(case: Case, part: Part) -> str | None:
    """Describe a case's own share of a job. It is None if a file cannot be read."""
    answer, extras, policy = case.expected.get(part), "", case.score_policy
    try:
        if case.arguments or case.environment or case.files or case.interactor_arguments:
            given = case.arguments, case.environment, digests_of(case.files)
            extras = key_of(*given, case.interactor_arguments)
        # Reading a large answer once more would take as long as checking it.
        known_by = answer.mark if isinstance(answer, _LargeFile) else answer and answer.digest()
        texts = (
            f"{case.input.digest()} {known_by!a} {case.is_checked} {case.output_digests.get(part)}"
        )
    except JudgeError:
        return None
    return f"{part} {texts} {policy.rule} {policy.most} {policy.least} {extras}"


def snapshot(case: Case) -> Case:
    """Read a case's files once, so that its digest, its runs and its report see the same text."""
    if not any(isinstance(text, _ON_DISK) for text in (case.input, *case.expected.values())):
        return case
    expected = {part: _snapshot(text) for part, text in case.expected.items()}
    return case.with_texts(_snapshot(case.input), expected)


class _LargeFile(Content):
    """A file that is too large to hold in memory. Its mark shows whether it has changed."""

    def __init__(self, file: RawFile) -> None:
        self._file = file
        self.mark = file_mark(file.path)
        self._digest = ""

    def chunks(self) -> Iterator[bytes]:
        return self._file.chunks()

    def digest(self) -> str:
        self._digest = self._digest or self._file.digest()
        return self._digest

    def is_unchanged(self) -> bool:
        return file_mark(self._file.path) == self.mark


def _snapshot(text: Content) -> Content:
    if isinstance(text, GeneratedInput):
        text = text.text or text
    if not isinstance(text, RawFile):
        return text
    try:
        data = text.read_if_small()
    except JudgeError:  # The run will meet the error again, and report it.
        return text
    return _LargeFile(text) if data is None else Bytes(data)


def is_unchanged(case: Case) -> bool:
    """Whether the large files of a snapshot are still as they were when it was taken."""
    texts = case.input, *case.expected.values()
    return all(text.is_unchanged() for text in texts if isinstance(text, _LargeFile))


def _is_repeatable(outcome: Outcome) -> bool:
    """Whether an outcome is the program's own doing, and not the judge's or the machine's."""
    return outcome.ran and outcome.verdict is not Verdict.JE and outcome.reason is not Reason.KILLED


def description_text(problem: Problem) -> object:
    description = problem.description
    return description and (description.input_format, description.constraints)


def digests_of(files: Mapping[str, Content]) -> list[tuple[str, str]]:
    return sorted((name, content.digest()) for name, content in files.items())

"""Giving each job a digest, storing its outcome under that, and finding the outcome again."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.building.cache import key_of
from judge.content import CHUNK, Bytes, Content, RawFile, digest_of
from judge.errors import JudgeError
from judge.execution.fingerprints import Fingerprint, Fingerprints
from judge.execution.store.results import ResultStore, Stored
from judge.files import file_mark
from judge.judging.job import Attempt, Job
from judge.judging.session import Session
from judge.model.generation import GeneratedInput
from judge.model.problem import Case, Part, Validator
from judge.model.result import Outcome, Reason
from judge.model.verdict import Verdict

_LARGEST_ANSWER = 4 * CHUNK
_ON_DISK = RawFile, GeneratedInput


class _Shared(NamedTuple):
    """The part of a digest that many jobs have in common."""

    digest: str | None
    fingerprints: Sequence[Fingerprint]
    may_ever_time_out: bool
    owners: object  # They are kept alive, because the part is found by their ids.


class _DescribedRow(NamedTuple):
    case: Case
    part: Part
    description: str | None


class ResultCache:
    def __init__(self, store: ResultStore, fingerprints: Fingerprints, reuses: bool) -> None:
        """Without `reuses`, outcomes are only stored."""
        self.fingerprints = fingerprints
        self.reuses = reuses
        self.store = store
        self._last_row: _DescribedRow | None = None
        self._shared: dict[tuple[int, ...], _Shared] = {}

    def identify(self, job: Job) -> Job:
        """Give a job its digest, if all that it depends on is known. It has no case name in it."""
        shared, case = self._shared_by(job), job.case
        if shared.digest is None:
            return job
        last = self._last_row  # The jobs of a row come one after another.
        if last is None or last.case is not case or last.part != job.part:
            last = self._last_row = _DescribedRow(case, job.part, _describe(case, job.part))
        if last.description is None:
            return job
        # A timeout that is declared is believed at once, and any other is checked.
        may_time_out = shared.may_ever_time_out and job.permits(Verdict.TLE)
        whole = (
            f"{shared.digest} {last.description} {job.is_last_part} {job.is_later} {may_time_out}"
        )
        return replace(job, digest=digest_of([whole.encode()]))

    def find(self, job: Job) -> Attempt | None:
        if job.digest is None or (stored := self.store.get(job.digest)) is None:
            return None
        answer = None if stored.answer is None else Bytes(stored.answer)
        return Attempt(replace(stored.outcome, reused=True), answer)

    def save(self, job: Job, attempt: Attempt) -> None:
        if job.digest is None:
            return
        answer = None if attempt.answer is None else attempt.answer.head(_LARGEST_ANSWER + 1)
        is_steady = _is_unchanged(job.case, self._shared_by(job).fingerprints)
        if is_steady and _is_repeatable(attempt.outcome) and len(answer or b"") <= _LARGEST_ANSWER:
            self.store.put(job.digest, Stored(attempt.outcome, answer))
        else:
            self.store.forget(job.digest)

    def is_valid(self, digest: str) -> bool:
        """Whether the validation with this digest is known to accept its input."""
        return self.store.get(digest) is not None

    def save_valid(self, digest: str, validators: Sequence[Validator], case: Case) -> None:
        if _is_unchanged(case, [self.fingerprints.of_tool(one.source) for one in validators]):
            self.store.put(digest, Stored(Outcome(Verdict.AC)))

    def validation_digest(self, validators: Sequence[Validator], case: Case) -> str | None:
        programs = [self.fingerprints.of_tool(one.source).digest for one in validators]
        if None in programs:
            return None
        calls = [(one.valid_status, _digests(one.files)) for one in validators]
        given = case.input.digest(), _digests(case.files), case.validator_arguments
        return key_of("validation", programs, calls, given)

    def _shared_by(self, job: Job) -> _Shared:
        # Hashing these for every job would take longer than all the rest of a reused run.
        key = id(job.solution), id(job.rules), id(job.case.checker), id(job.case.limits)
        if key not in self._shared:
            owners = job.solution, job.rules, job.case.checker, job.case.limits
            rules = (rule for rule in job.solution.expectations if rule.cases is None)
            may_time_out = all(Verdict.TLE in rule.permitted for rule in rules)
            self._shared[key] = _Shared(*self._make_shared(job), may_time_out, owners)
        return self._shared[key]

    def _make_shared(self, job: Job) -> tuple[str | None, list[Fingerprint]]:
        solution, rules, checker = job.solution, job.rules, job.case.checker
        programs = [self.fingerprints.of_solution(solution, job.case, rules.policy)]
        programs += map(self.fingerprints.of_tool, job.tools)
        if any(program.digest is None for program in programs):
            return None, programs
        # What is declared of a solution changes what its verdicts mean, but not the verdicts.
        how_it_runs = dataclasses.replace(
            solution, expectations=(), skip=(), files={}, exhaustive=False, submission=None
        )
        digest = key_of(
            [program.digest for program in programs],
            how_it_runs,
            _digests(solution.files),
            checker,
            job.case.limits,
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


def _describe(case: Case, part: Part) -> str | None:
    """Describe a case's own share of a job. It is None if a file cannot be read."""
    answer, extras, policy = case.expected.get(part), "", case.score_policy
    try:
        if case.arguments or case.environment or case.files or case.interactor_arguments:
            given = case.arguments, case.environment, _digests(case.files)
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


def _is_unchanged(case: Case, programs: Sequence[Fingerprint]) -> bool:
    texts = case.input, *case.expected.values()
    files_hold = all(text.is_unchanged() for text in texts if isinstance(text, _LargeFile))
    return files_hold and all(program.still_holds() for program in programs)


def _is_repeatable(outcome: Outcome) -> bool:
    """Whether an outcome is the program's own doing, and not the judge's or the machine's."""
    return outcome.ran and outcome.verdict is not Verdict.JE and outcome.reason is not Reason.KILLED


def _digests(files: Mapping[str, Content]) -> list[tuple[str, str]]:
    return sorted((name, content.digest()) for name, content in files.items())

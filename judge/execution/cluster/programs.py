"""The programs of a run, as they are sent to workers, and their digests for `--reuse`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from judge.building.cache import key_of
from judge.errors import JudgeError
from judge.execution.cluster.batching import JobQueue
from judge.execution.cluster.bundles import NotPortable, bundle_of_solution, bundle_of_tool
from judge.execution.cluster.packing import Packed, pack_program, pack_rules
from judge.execution.cluster.requirements import (
    ISOLATION,
    Requirement,
    judge_version,
    module_requirements,
    toolchain_requirement,
)
from judge.execution.fingerprints import Fingerprint, Fingerprints
from judge.judging.job import Job, Rules
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Case, Solution, Source
from judge.programs.manifest import Manifest
from judge.sandbox.policy import FilePolicy


class PackedProgram(NamedTuple):
    packed: Packed
    manifest: Manifest
    requirements: frozenset[Requirement]
    fingerprint: Fingerprint


@dataclass
class _KnownRules:
    rules: Rules
    answer_folders: set[Path]
    packed: Packed | None = None


class PackedPrograms(Fingerprints):
    """A worker's results depend on what it is sent, and not on this machine's tools."""

    def __init__(self, session: Session, versions: Callable[[Requirement], list[str]]) -> None:
        """`versions` lists what the workers have for a requirement."""
        super().__init__(session)
        self._versions = versions
        # By id, which is much quicker than by value. Each is kept alive beside what it gives.
        self._solutions: dict[int, tuple[Solution, PackedProgram | NotPortable]] = {}
        self._rules: dict[int, _KnownRules] = {}
        self._installed_here: dict[Requirement, bool] = {}
        self._tools: dict[Source, PackedProgram | NotPortable] = {}

    def queue_for(self, job: Job) -> JobQueue:
        """Pack all that a job uses, and make a queue for the jobs like it."""
        solution, rules = job.solution, job.rules
        if id(rules) not in self._rules:
            folders = {file.parent for file in rules.answer_files.values()}
            self._rules[id(rules)] = _KnownRules(rules, set(map(Path.resolve, folders)))
        known = self._rules[id(rules)]
        try:
            programs = [self._solution(solution, rules.policy), *map(self._tool, job.tools)]
            known.packed = known.packed or pack_rules(rules, self.packed)
        except NotPortable as reason:
            return JobQueue(local_reason=str(reason))
        usage = solution.file_usage
        is_among_answers = not known.answer_folders.isdisjoint(map(Path.resolve, usage.folders))
        if is_among_answers and usage.may_open_files and not solution.source.untrusted:
            return JobQueue(local_reason="it may write over the answers, which are in its folder")
        manifest = programs[0].manifest
        requirements = frozenset().union(*(program.requirements for program in programs))
        return JobQueue(manifest.language, requirements, manifest.is_complete)

    def packed(self, value: object) -> Packed:
        """Give the packed form of a solution, a tool or the rules of a job that has a queue."""
        if isinstance(value, Solution):
            return self._solution(value, FilePolicy()).packed
        if isinstance(value, Source):
            return self._tool(value).packed
        rules = self._rules[id(value)].packed
        assert rules
        return rules

    def forget(self, solution: Solution) -> Packed | None:
        _, program = self._solutions.pop(id(solution), (None, None))
        return program.packed if isinstance(program, PackedProgram) else None

    def of_solution(self, solution: Solution, case: Case, policy: FilePolicy) -> Fingerprint:
        return self._solution(solution, policy).fingerprint

    def of_tool(self, source: Source) -> Fingerprint:
        return self._tool(source).fingerprint

    def _solution(self, solution: Solution, policy: FilePolicy) -> PackedProgram:
        if id(solution) not in self._solutions:
            self._solutions[id(solution)] = solution, self._pack(solution, policy)
        return _or_raise(self._solutions[id(solution)][1])

    def _tool(self, source: Source) -> PackedProgram:
        if source not in self._tools:
            self._tools[source] = self._pack(source, TOOL_POLICY)
        return _or_raise(self._tools[source])

    def _pack(self, program: Solution | Source, policy: FilePolicy) -> PackedProgram | NotPortable:
        source = program.source if isinstance(program, Solution) else program
        try:
            if isinstance(program, Solution):
                bundle = bundle_of_solution(self._session, program, policy)
            else:
                bundle = bundle_of_tool(self._session, program)
            packed = pack_program(program, bundle)
        except (NotPortable, JudgeError, OSError) as error:
            return NotPortable(f"{source.path.name}: {error}" if source is program else str(error))
        language, settings = bundle.manifest.language, self._session.settings
        modules = module_requirements(language, bundle.files)
        requirements = [toolchain_requirement(language), *[ISOLATION] * source.untrusted]
        requirements += [module for module in modules if self._counts(module, source)]
        versions = [(required.title, self._versions(required)) for required in requirements]
        how = settings.sandbox, settings.debug, settings.warm
        digest = key_of("on workers", judge_version(), packed.files, language, versions, how)
        # A worker has only the files that were sent, so the digest covers all that a run can use.
        fingerprint = Fingerprint(digest, replace(bundle.manifest, is_complete=True), bundle.marks)
        return PackedProgram(packed, bundle.manifest, frozenset(requirements), fingerprint)

    def _counts(self, module: Requirement, source: Source) -> bool:
        """Whether some machine that may run the source has this module. If none does, all agree."""
        if module not in self._installed_here:
            self._installed_here[module] = module.version_here(self._session) is not None
        is_here = self._installed_here[module] and not source.untrusted
        return is_here or bool(self._versions(module))


def _or_raise(program: PackedProgram | NotPortable) -> PackedProgram:
    if isinstance(program, NotPortable):
        raise program.with_traceback(None)
    return program

"""The programs of a run, as they are sent to workers, and their digests for `--reuse`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from judge.building.cache import key_of
from judge.building.dependencies import Dependencies
from judge.errors import JudgeError
from judge.execution.cluster.bundles import NotPortable, bundle_of_solution, bundle_of_tool
from judge.execution.cluster.membership import Roster
from judge.execution.cluster.packing import Part, pack_program, pack_rules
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
from judge.programs.language import Language
from judge.sandbox.policy import FilePolicy


class Packed(NamedTuple):
    part: Part
    language: Language
    needs: frozenset[Requirement]
    fingerprint: Fingerprint


@dataclass
class _KnownRules:
    rules: Rules
    answer_folders: set[Path]
    part: Part | None = None


class Programs(Fingerprints):
    """A worker's results depend on what it is sent, and not on this machine's tools."""

    def __init__(self, session: Session, roster: Roster) -> None:
        super().__init__(session)
        self._roster = roster
        # By id, which is much quicker than by value. Each is kept alive beside what it gives.
        self._solutions: dict[int, tuple[Solution, Packed | NotPortable]] = {}
        self._rules: dict[int, _KnownRules] = {}
        self._installed_here: dict[Requirement, bool] = {}
        self._tools: dict[Source, Packed | NotPortable] = {}

    def needs_of(self, job: Job) -> frozenset[Requirement]:
        """Pack all that a job uses, and list what a worker must have. It may raise NotPortable."""
        solution, rules = job.solution, job.rules
        if id(rules) not in self._rules:
            folders = {
                path.resolve() for path in {one.parent for one in rules.answer_files.values()}
            }
            self._rules[id(rules)] = _KnownRules(rules, folders)
        sent = self._rules[id(rules)]
        packed = [self.solution(solution, rules.policy), *map(self._tool, job.tools)]
        sent.part = sent.part or pack_rules(rules, self.part_of)
        usage = solution.file_usage
        is_among_answers = not sent.answer_folders.isdisjoint(map(Path.resolve, usage.folders))
        if is_among_answers and usage.may_open_files and not solution.source.untrusted:
            raise NotPortable("it may write over the answers, which are in its folder")
        return frozenset().union(*(one.needs for one in packed))

    def part_of(self, value: object) -> Part:
        if isinstance(value, Solution):
            return self.solution(value, FilePolicy()).part
        part = self._tool(value).part if isinstance(value, Source) else self._rules[id(value)].part
        assert part
        return part

    def solution(self, solution: Solution, policy: FilePolicy) -> Packed:
        if id(solution) not in self._solutions:
            self._solutions[id(solution)] = solution, self._pack(solution, policy)
        return _or_raise(self._solutions[id(solution)][1])

    def forget(self, solution: Solution) -> Part | None:
        _, packed = self._solutions.pop(id(solution), (None, None))
        return packed.part if isinstance(packed, Packed) else None

    def of_solution(self, solution: Solution, case: Case, policy: FilePolicy) -> Fingerprint:
        return self.solution(solution, policy).fingerprint

    def of_tool(self, source: Source) -> Fingerprint:
        return self._tool(source).fingerprint

    def _tool(self, source: Source) -> Packed:
        if source not in self._tools:
            self._tools[source] = self._pack(source, TOOL_POLICY)
        return _or_raise(self._tools[source])

    def _pack(self, program: Solution | Source, policy: FilePolicy) -> Packed | NotPortable:
        source = program.source if isinstance(program, Solution) else program
        try:
            if isinstance(program, Solution):
                bundle = bundle_of_solution(self._session, program, policy)
            else:
                bundle = bundle_of_tool(self._session, program)
            part = pack_program(program, bundle)
        except (NotPortable, JudgeError, OSError) as error:
            return NotPortable(f"{source.path.name}: {error}" if source is program else str(error))
        language, settings = bundle.language, self._session.settings
        needs = [toolchain_requirement(language), *[ISOLATION] * source.untrusted]
        needs += [
            one for one in module_requirements(language, bundle.files) if self._counts(one, source)
        ]
        versions = [(need.title, self._roster.versions(need)) for need in needs]
        how = settings.sandbox, settings.debug, settings.warm
        digest = key_of("on workers", judge_version(), part.files, language, versions, how)
        fingerprint = Fingerprint(digest, Dependencies(), bundle.marks)
        return Packed(part, language, frozenset(needs), fingerprint)

    def _counts(self, module: Requirement, source: Source) -> bool:
        """Whether some machine that may run the source has this module. If none does, all agree."""
        if module not in self._installed_here:
            self._installed_here[module] = module.version_here(self._session) is not None
        is_here = self._installed_here[module] and not source.untrusted
        return is_here or bool(self._roster.versions(module))


def _or_raise(packed: Packed | NotPortable) -> Packed:
    if isinstance(packed, NotPortable):
        raise packed.with_traceback(None)
    return packed

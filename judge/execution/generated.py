"""Generated cases. An input, its validation and the reference's answer are each made only once."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge import log
from judge.building.cache import key_of
from judge.content import Bytes, Content, RawFile
from judge.errors import JudgeError
from judge.execution.executor import Executor
from judge.execution.fingerprints import Fingerprint, Fingerprints
from judge.execution.reuse import snapshot
from judge.execution.store.generated import CaseFolder
from judge.execution.threads import with_progress
from judge.judging.generator import GeneratorFailure, InputMaker
from judge.judging.job import Attempt
from judge.model.generation import GeneratedInput, Recipe
from judge.model.problem import Case, Problem, Solution
from judge.model.result import Outcome
from judge.planning.plan import Row

_SEEDS_COMPARED = 5


class GeneratedCases:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._session = executor.session
        self._maker = InputMaker(executor.session)
        self._faults: dict[GeneratedInput, str | None] = {}
        self._folders: dict[GeneratedInput, CaseFolder] = {}

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        cache = self._executor.cache
        return cache.fingerprints if cache else Fingerprints(self._session)

    def make_inputs(self, problem: Problem, cases: Iterable[Case]) -> None:
        """Make or find the inputs of those cases that are generated."""
        inputs = dict.fromkeys(c.input for c in cases if isinstance(c.input, GeneratedInput))
        wanted = [one for one in inputs if one not in self._faults]
        for source in {one.recipe.generator.source for one in wanted if one.recipe.generator}:
            self._session.tool(source, "generator")
            self._fingerprints.of_tool(source)
        with_progress(self._session, "generating", lambda one: self._make(problem, one), wanted)
        self._warn_of_ignored_seeds(problem, [one for one in wanted if self._is_made(one)])

    def fault(self, problem: Problem, case: Case) -> str | None:
        """Say why a generated case cannot be judged. It is None for a valid input."""
        assert isinstance(case.input, GeneratedInput)
        if (fault := self._faults.get(case.input)) or not problem.is_validated:
            return fault
        programs = [self._fingerprints.of_tool(one.source) for one in problem.validators]
        given = case.input.digest(), case.validator_arguments, _description(problem)
        stamp, folder = _stamp(programs, given), self._folders[case.input]
        if stamp and folder.find("valid", stamp):
            return None
        if fault := self._executor.validate(problem, snapshot(case)):
            return f"{fault}\n{_origin(case.input.recipe)}"
        if stamp and all(one.still_holds() for one in programs):
            self._keep(folder, "valid", stamp, Bytes())
        return None

    def kept_answer(self, row: Row, reference: Solution) -> Attempt | None:
        """Find the reference's run on a row, if it is still within the row's limits."""
        folder, stamp = self._place_of_answer(row, reference)
        run = stamp and folder.find(f"run{row.part or ''}", stamp)
        answer = stamp and folder.find(f"answer{row.part or ''}", stamp)
        if not run or not answer:
            return None
        try:
            outcome = msgspec.msgpack.decode(run.read_bytes(), type=Outcome)
        except (OSError, msgspec.DecodeError):
            return None
        limits = row.case.limits
        if outcome.cpu_ms > limits.time * 1000 or outcome.memory_kib * 1024 > limits.memory:
            return None
        log.info("the answer of %s on %s is reused", reference.name, row.case.name)
        return Attempt(replace(outcome, reused=True), RawFile(answer))

    def keep_answer(self, row: Row, reference: Solution, attempt: Attempt) -> None:
        folder, stamp = self._place_of_answer(row, reference)
        if attempt.answer is None or not stamp:
            return
        if all(folder.find(f"{kind}{row.part or ''}", stamp) for kind in ("run", "answer")):
            return
        if self._of_reference(row, reference).still_holds():
            with suppress(UnicodeEncodeError):  # Its message names a file that is not UTF-8.
                outcome = Bytes(msgspec.msgpack.encode(attempt.outcome))
                if self._keep(folder, f"answer{row.part or ''}", stamp, attempt.answer):
                    self._keep(folder, f"run{row.part or ''}", stamp, outcome)

    def _of_reference(self, row: Row, reference: Solution) -> Fingerprint:
        return self._fingerprints.of_solution(reference, row.case, row.plan.rules.policy)

    def _place_of_answer(self, row: Row, reference: Solution) -> tuple[CaseFolder, str | None]:
        case, rules = row.case, row.plan.rules
        assert isinstance(case.input, GeneratedInput)
        interactor = rules.interactor.sources if rules.interactor else ()
        programs = [
            self._of_reference(row, reference),
            *map(self._fingerprints.of_tool, interactor),
        ]
        how_it_runs = dataclasses.replace(reference, expectations=(), skip=(), exhaustive=False)
        given = case.input.digest(), case.arguments, case.environment, case.limits.output
        is_debug = self._session.settings.debug
        facts = how_it_runs, given, rules.parts, rules.interactor, case.checker.kind, is_debug
        return self._folders[case.input], _stamp(programs, facts)

    def _is_made(self, text: GeneratedInput) -> bool:
        return text in self._faults and self._faults[text] is None

    def _make(self, problem: Problem, text: GeneratedInput) -> None:
        recipe, call = text.recipe, text.recipe.generator
        owner = recipe if call else (str(self._session.root or Path.cwd()), problem.name, recipe)
        folder = self._folders[text] = CaseFolder(self._session.state, key_of(owner))
        programs = [self._fingerprints.of_tool(call.source)] if call else []
        if call:
            stamp = _stamp(programs, [RawFile(path).digest() for _, path in call.files])
        else:
            stamp = key_of(self._fingerprints.of_judge, _description(problem), problem.objective)
        if stamp and (path := folder.find("input", stamp)):
            folder.mark_used()
            text.text, self._faults[text] = RawFile(path), None
            return
        log.info("generating an input. %s", _origin(recipe))
        try:
            made = Bytes(self._maker.make(problem, recipe))
        except GeneratorFailure as failure:
            text.text, self._faults[text] = Bytes(), f"{failure.cause}\n{failure.hint}".strip()
            return
        # An input that cannot be used again still goes to the disk, as all may not fit in memory.
        is_reusable = stamp and all(one.still_holds() for one in programs)
        name = stamp if stamp and is_reusable else "once"
        text.text, self._faults[text] = self._keep(folder, "input", name, made) or made, None

    def _keep(self, folder: CaseFolder, kind: str, stamp: str, text: Content) -> Content | None:
        try:
            return RawFile(folder.put(kind, stamp, text))
        except JudgeError as error:
            self._session.warn(f"generated cases are not being kept: {error.cause}")
            return None

    def _warn_of_ignored_seeds(self, problem: Problem, inputs: Sequence[GeneratedInput]) -> None:
        series: dict[Recipe, dict[int, GeneratedInput]] = {}
        for one in inputs:
            own = series.setdefault(dataclasses.replace(one.recipe, seed=0), {})
            if len(own) < _SEEDS_COMPARED:
                own[one.recipe.seed] = one
        for recipe, own in series.items():
            if recipe.generator and len(own) > 1 and len({t.digest() for t in own.values()}) == 1:
                self._session.warn(
                    f"{problem.name}: {recipe.generator.source.path.name} seems to ignore its seed:"
                    f" it prints the same input for the seeds {', '.join(map(str, own))}"
                )


def _stamp(programs: Sequence[Fingerprint], facts: object) -> str | None:
    """Digest some programs and facts. It is None if a program's dependencies are not known."""
    digests = [one.own_digest for one in programs]
    return None if None in digests else key_of(digests, facts)


def _description(problem: Problem) -> object:
    described = problem.description
    return described and (described.input_format, described.constraints)


def _origin(recipe: Recipe) -> str:
    if recipe.generator is None:
        return f"It is made from `input_format`, with the seed {recipe.seed}."
    return f"It is made by `{recipe.generator.command_for(recipe.seed, recipe.size)}`."

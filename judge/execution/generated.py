"""Giving generated cases their inputs, from the result store or else from their generators."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from judge import log
from judge.building.cache import key_of
from judge.content import Bytes, RawFile
from judge.execution.executor import Executor
from judge.execution.reuse import ResultCache, description_text, snapshot
from judge.execution.store import Stored
from judge.execution.threads import with_progress
from judge.judging.generator import GeneratorFailure, InputMaker
from judge.model.generation import GeneratedInput, Recipe
from judge.model.problem import Case, Problem

_SEEDS_COMPARED = 5


class GeneratedInputs:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._session = executor.session
        self._maker = InputMaker(executor.session)
        self._faults: dict[GeneratedInput, str | None] = {}

    def make_inputs(self, problem: Problem, cases: Iterable[Case]) -> None:
        """Make or find the inputs of those cases that are generated."""
        inputs = dict.fromkeys(c.input for c in cases if isinstance(c.input, GeneratedInput))
        if not (wanted := [text for text in inputs if text not in self._faults]):
            return
        if not problem.description and not all(text.recipe.generator for text in wanted):
            from judge.judging.stated import description_for_cases

            problem = dataclasses.replace(problem, description=description_for_cases(problem))
        cache = self._executor.open_generated_cache()
        for source in {text.recipe.generator.source for text in wanted if text.recipe.generator}:
            self._session.tool(source, "generator")
            cache.fingerprints.of_tool(source)
        with_progress(self._session, "generating", partial(self._make, cache, problem), wanted)
        made = [text for text in wanted if text in self._faults and not self._faults[text]]
        self._warn_of_ignored_seeds(problem, made)

    def fault(self, problem: Problem, case: Case) -> str | None:
        """Say why a generated case cannot be judged. It is None for a valid input."""
        assert isinstance(case.input, GeneratedInput)
        if (fault := self._faults.get(case.input)) or not problem.is_validated:
            return fault
        fault = self._executor.validate(problem, snapshot(case), is_generated=True)
        return fault and f"{fault}\n{_origin(case.input.recipe)}"

    def _make(self, cache: ResultCache, problem: Problem, text: GeneratedInput) -> None:
        recipe, call = text.recipe, text.recipe.generator
        if call:
            owner, programs = key_of(recipe), [cache.fingerprints.of_tool(call.source)]
            key = cache.key(programs, owner, [RawFile(path).digest() for _, path in call.files])
        else:
            owner, programs = key_of(self._session.root or Path.cwd(), problem.name, recipe), []
            key = cache.key(programs, owner, description_text(problem), problem.objective)
        if entry := cache.get(key):
            text.text, self._faults[text] = entry.text, None
            return
        log.info("generating an input. %s", _origin(recipe))
        try:
            with self._session.tracing() as trace:
                made = Bytes(self._maker.make(problem, recipe))
        except GeneratorFailure as failure:
            text.text, self._faults[text] = Bytes(), f"{failure.cause}\n{failure.hint}".strip()
            return
        text.text, self._faults[text] = cache.store.keep_text(owner, made), None
        cache.put(key, Stored(text=text.text), programs, trace)

    def _warn_of_ignored_seeds(self, problem: Problem, inputs: Sequence[GeneratedInput]) -> None:
        series: dict[Recipe, dict[int, GeneratedInput]] = {}
        for generated_input in inputs:
            own = series.setdefault(dataclasses.replace(generated_input.recipe, seed=0), {})
            if len(own) < _SEEDS_COMPARED:
                own[generated_input.recipe.seed] = generated_input
        for recipe, own in series.items():
            if recipe.generator and len(own) > 1 and len({t.digest() for t in own.values()}) == 1:
                self._session.warn(
                    f"{problem.name}: {recipe.generator.source.path.name} seems to ignore its seed:"
                    f" it prints the same input for the seeds {', '.join(map(str, own))}"
                )


def _origin(recipe: Recipe) -> str:
    if recipe.generator is None:
        return f"It is made from the description of the input, with the seed {recipe.seed}."
    return f"It is made by `{recipe.generator.command_for(recipe.seed, recipe.size)}`."

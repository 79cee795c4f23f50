"""Splitting a run into shards, and telling whether two shards belong to one run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from judge.building.prebuilt import named_files
from judge.content import RawFile, digest_of
from judge.execution.fingerprints import Fingerprint, Fingerprints
from judge.model.generation import Recipe
from judge.model.problem import Checker, Source
from judge.model.summary import Shard
from judge.planning.plan import Plan, Row


def split(rows: Sequence[Row], shard: Shard) -> tuple[list[Row], list[Row]]:
    """Give this shard's rows, and the others.

    The cases are dealt out in turn. A case stays whole, so that its solutions can be compared.
    """
    cases = dict.fromkeys((row.plan, row.index) for row in rows)
    own = set(list(cases)[shard.index - 1 :: shard.total])
    mine = [row for row in rows if (row.plan, row.index) in own]
    return mine, [row for row in rows if (row.plan, row.index) not in own]


def plan_digest(plans: Sequence[Plan], fingerprints: Fingerprints) -> str:
    """Compute a digest that is equal only for the same programs, cases, limits and checkers."""
    return digest_of(ascii(fact).encode() for plan in plans for fact in _facts(plan, fingerprints))


def _facts(plan: Plan, fingerprints: Fingerprints) -> Iterator[object]:
    """List what the verdicts depend on. No fact holds a path, as shards run on other machines."""

    @cache
    def program(source: Source) -> list[str]:
        return _contents(source, fingerprints.of_tool(source))

    def checker(checker: Checker) -> object:
        return checker.kind, checker.arguments, checker.seconds, list(map(program, checker.sources))

    def recipe(recipe: Recipe) -> object:
        if (call := recipe.generator) is None:
            return recipe.seed, recipe.size
        files = [RawFile(path).digest() for _, path in call.files]
        return (
            program(call.source),
            call.arguments_for(recipe.seed, recipe.size),
            recipe.seed,
            files,
        )

    problem, selection = plan.problem, plan.selection
    yield problem.name, problem.parts, problem.passes, problem.groups
    yield from [(problem.objective, problem.lowest_score)] if problem.objective else ()
    yield problem.interactor and checker(problem.interactor)
    yield [program(validator.source) for validator in problem.validators]
    if problem.description:
        yield [problem.description.input_format, problem.description.constraints]
    for solution in (*selection.solutions, *filter(None, [problem.reference])):
        found = fingerprints.of_solution(solution, selection.cases[0], plan.rules.policy)
        yield solution.name, _contents(solution.source, found, solution.file_usage.companions)
        yield solution.arguments, solution.answer_pattern, solution.parts, solution.skip
        yield solution.input_file, solution.output_file, solution.source.language
        yield [(rule.permitted, rule.required, rule.score) for rule in solution.expectations]
    rules = problem.time_limit_rules
    is_inferred = rules and not rules.explicit  # Each shard then infers its own.
    for case in selection.cases:
        yield (
            case.name,
            case.parts_among(selection.parts),
            recipe(case.recipe) if case.recipe else case.input.digest(),
            checker(case.checker),
        )
        yield [text.digest() for text in (*case.expected.values(), *case.files.values())]
        yield None if is_inferred else case.limits.time, case.limits.memory, case.limits.output
        yield case.arguments, case.interactor_arguments, list(case.validator_arguments.values())
        yield from case.environment
        yield from ((part, sorted(own.items())) for part, own in case.output_digests.items())


def _contents(source: Source, found: Fingerprint, companions: Iterable[Path] = ()) -> list[str]:
    """Digest the user's files that a program is made of, even if it could not be built."""
    own = (file for file in source.path.rglob("*") if "__pycache__" not in file.parts)
    files = {
        source.path,
        *own,
        *named_files(source),
        *companions,
        *found.manifest.code,
        *found.manifest.data,
    }
    return sorted({RawFile(file).digest() for file in files if file.is_file()})

"""Splitting a run into shards, and telling whether two shards belong to one run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from judge.content import RawFile, digest_of
from judge.judging.schedule import Row
from judge.model.problem import Problem
from judge.model.report import Shard
from judge.model.result import ResultKey


def plan_digest(problems: Sequence[Problem], rows: Sequence[Row]) -> str:
    """The same only for shards with the same programs, cases, limits and checkers."""
    facts = [*(fact for one in problems for fact in _facts(one)), *(row.run_keys() for row in rows)]
    return digest_of(ascii(fact).encode() for fact in facts)


def _facts(problem: Problem) -> Iterator[object]:
    """No fact holds a path, since shards run on different machines."""
    digests_of = cache(_file_digests)
    for solution in (*problem.solutions, *filter(None, [problem.reference])):
        yield (
            solution.name,
            [digests_of(p) for p in (solution.path, *solution.file_usage.companions)],
        )
    yield [digests_of(tool.path) for tool in problem.tools()]
    is_inferred = problem.timing and not problem.timing.explicit  # Each shard infers its own.
    for case in problem.cases:
        yield case.input.digest(), [text.digest() for text in case.expected.values()]
        yield None if is_inferred else case.limits.time, case.limits.memory, case.limits.output
        yield case.checker.kind, case.checker.arguments


def _file_digests(path: Path) -> list[str]:
    files = (file for file in sorted([path, *path.rglob("*")]) if file.is_file())
    return [RawFile(file).digest() for file in files if "__pycache__" not in file.parts]


def split(rows: list[Row], shard: Shard) -> tuple[list[Row], set[ResultKey]]:
    """Deal the cases out in turn. A case stays whole, so that its solutions can be compared."""
    cases = dict.fromkeys((row.examiner, row.index) for row in rows)
    own = set(list(cases)[shard.index - 1 :: shard.total])
    others = (row for row in rows if (row.examiner, row.index) not in own)
    elsewhere = {key for row in others for key in row.run_keys()}
    return [row for row in rows if (row.examiner, row.index) in own], elsewhere

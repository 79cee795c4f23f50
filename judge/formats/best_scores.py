"""The file that remembers the best score on each case. It is meant to be committed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.files import locked, write_atomically
from judge.model.objective import Objective
from judge.names.folders import natural_key

_FORMAT = 1


class Best(Struct, frozen=True, forbid_unknown_fields=True):
    case: str  # Only for people to read, as a case is known by its input.
    score: float
    solution: str
    input: str


class ProblemBests(Struct, frozen=True, forbid_unknown_fields=True):
    objective: Objective
    checker: str  # A digest of the sources that gave the scores.
    cases: tuple[Best, ...]


class _Version(Struct):
    format: int


class _File(_Version, forbid_unknown_fields=True):
    problems: dict[str, ProblemBests]


def read_bests(path: Path, problem: str, objective: Objective) -> ProblemBests | None:
    found = _read(path).get(problem)
    if found and found.objective is not objective:
        cause = f"the scores of {problem} are for `{found.objective}`, and not for `{objective}`"
        raise JudgeError(cause, Place(path), "If the objective was wrong then, delete the file.")
    return found


def by_input(bests: ProblemBests | None) -> dict[str, Best]:
    """Find each input's best. A merge of two branches may have left several for one input."""
    found: dict[str, Best] = {}
    for best in bests.cases if bests else ():
        assert bests
        old = found.setdefault(best.input, best)
        if bests.objective.lead(best.score, old.score) > 0:
            found[best.input] = best
    return found


def save_bests(path: Path, problem: str, new: ProblemBests) -> None:
    """Add scores. Another judge may have saved better ones meanwhile, and those stay."""
    with locked(path.parent):
        problems = _read(path)
        old = read_bests(path, problem, new.objective)
        joined = ProblemBests(new.objective, new.checker, (*(old.cases if old else ()), *new.cases))
        cases = sorted(by_input(joined).values(), key=lambda best: natural_key(best.case))
        problems[problem] = ProblemBests(new.objective, new.checker, tuple(cases))
        write_atomically(path, _text(problems).encode())


def _read(path: Path) -> dict[str, ProblemBests]:
    if not path.exists():
        return {}
    try:
        data = json.loads(TextFile(path).read(), parse_constant=str)
        if msgspec.convert(data, _Version).format > _FORMAT:
            raise JudgeError("it is from a newer judge", Place(path), "Upgrade the judge.")
        return msgspec.convert(data, _File).problems
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        place = Place(path, getattr(error, "lineno", None))
        hint = "Repair it, or delete it to forget the best scores."
        raise JudgeError(f"the best scores cannot be read: {error}", place, hint) from None


def _text(problems: Mapping[str, ProblemBests]) -> str:
    """Write JSON with one line for each case, so that a diff shows what has improved."""
    entries = []
    for name, own in sorted(problems.items()):
        head = f'"objective": "{own.objective}", "checker": {json.dumps(own.checker)}'
        lines = ",\n".join(f"  {json.dumps(_fields(best))}" for best in own.cases)
        entries.append(f' {json.dumps(name)}: {{{head}, "cases": [\n{lines}\n ]}}')
    return f'{{"format": {_FORMAT}, "problems": {{\n' + ",\n".join(entries) + "\n}}\n"


def _fields(best: Best) -> dict[str, object]:
    is_whole = best.score == round(best.score) and abs(best.score) < 1e18
    return msgspec.structs.asdict(best) | ({"score": round(best.score)} if is_whole else {})

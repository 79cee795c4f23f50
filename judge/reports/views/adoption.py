"""The layout that was guessed, what it finds, and what it leaves out."""

from __future__ import annotations

from collections import Counter, defaultdict

from judge.content import RawFile
from judge.errors import short_path
from judge.model.adoption import Adoption
from judge.model.problem import Role
from judge.reports.blocks import Block, Heading, Line, Listing, Prose, Span, plain, say
from judge.reports.views.gaps import gap_lines
from judge.units import count

_MOST_NAMES = 8
_IGNORED = "These are not judged. Those that lie among the placed files are now under `ignore`."


def adoption_blocks(adoption: Adoption, option: str) -> list[Block]:
    """`option` is what the next commands need, to work in the repository's folder."""
    blocks: list[Block] = []
    if adoption.text:
        text = Listing([plain(line) for line in adoption.text.splitlines()[1:]])
        blocks += [Heading(short_path(adoption.file)), text, Prose(_found(adoption))]
    if adoption.unplaced:
        by_reason = defaultdict(list)
        for path, reason in adoption.unplaced.items():
            by_reason[reason].append(short_path(path))
        lines: list[Line] = [
            [Span(_some(paths)), Span(f": {why}", "faint")] for why, paths in by_reason.items()
        ]
        lines += [plain(_IGNORED)] if adoption.text else []
        blocks += [Heading("not placed"), Prose(lines)]
    if not adoption.text:
        return blocks
    blocks += [Prose(gap_lines(adoption.gaps))] if adoption.gaps else []
    cases = [
        case
        for problem in adoption.problems
        for case in problem.cases
        if case.role is not Role.EXAMPLE
    ]
    steps = f"judge run{option}"
    steps = (
        steps if all(case.expected for case in cases) else f"judge record{option}, and then {steps}"
    )
    return [*blocks, say(f"Wrote {short_path(adoption.file)}. Next: {steps}")]


def _found(adoption: Adoption) -> list[Line]:
    problems = adoption.problems
    languages = Counter(
        solution.language_title for problem in problems for solution in problem.solutions
    )
    cases = [case for problem in problems for case in problem.cases if not case.obstacle]
    examples = sum(case.role is Role.EXAMPLE for case in cases)
    inputs = sum(isinstance(case.input, RawFile) for case in cases) - examples
    answers = sum(len(case.expected) for case in cases)
    names = [problem.name for problem in problems]
    lines = [
        f"Found {count(len(problems), 'problem')}: {_some(names)}.",
        "Solutions: "
        + ", ".join(f"{number:,} in {name}" for name, number in languages.most_common())
        + ".",
        f"Files: {count(inputs, 'input')}, {count(examples, 'example')}"
        f" and {count(answers, 'answer')}.",
    ]
    if missing := [
        problem.name for problem in problems if any(case.obstacle for case in problem.cases)
    ]:
        lines.append(
            f"No input was found for {_some(missing)}. If it is elsewhere, correct `input`."
        )
    return list(map(plain, lines))


def _some(names: list[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return ", ".join(names)
    return f"{', '.join(names[:_MOST_NAMES])} and {len(names) - _MOST_NAMES:,} more"

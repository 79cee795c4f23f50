"""What was found, and what was ignored."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from judge.errors import short_path
from judge.formats.loaded import IgnoredFile
from judge.model.problem import Case, Problem, Solution
from judge.model.verdict import Verdict
from judge.planning.selection import Selection
from judge.reports.blocks import Block, Heading, Prose, Span, Table, plain, say
from judge.reports.renderers.json_report import document
from judge.reports.renderers.renderings import Renderings
from judge.units import count, show_bytes, show_limit

_MOST_CASES = 60
LanguageTitles = Mapping[tuple[str, str], str]  # By problem and solution.


def of_listing(
    problems: Sequence[Selection],
    languages: LanguageTitles,
    strays: Sequence[IgnoredFile],
    everything: bool,
) -> Renderings:
    strays = list(
        dict.fromkeys([*strays, *(item for selection in problems for item in selection.ignored)])
    )

    def blocks(_: int) -> list[Block]:
        found = [
            block
            for selection in problems
            for block in _problem_blocks(selection, languages, everything)
        ]
        if not strays:
            return found or [say("There are no problems yet.")]
        lines = [
            [Span(short_path(file.path)), Span(f": {file.reason}", "faint")] for file in strays
        ]
        return [*found, Heading("ignored"), Prose(lines)]

    def as_json() -> Iterator[str]:
        fields = {
            "problems": [_problem_json(problem, languages) for problem in problems],
            "passed_over": [{"path": str(file.path), "reason": file.reason} for file in strays],
        }
        return document("list", True, fields)

    return Renderings(blocks, {".json": as_json})


def _problem_blocks(chosen: Selection, languages: LanguageTitles, everything: bool) -> list[Block]:
    problem, rules = chosen.problem, chosen.problem.time_limit_rules
    facts = [count(len(chosen.cases), "case")]
    facts += [count(len(problem.parts), "part")] if problem.parts[0] else []
    facts += [
        "time limit to be inferred"
        if rules and not rules.explicit
        else show_limit(problem.limits.time),
        show_bytes(problem.limits.memory),
    ]
    facts.append("checker " + " ".join((problem.checker.kind, *problem.checker.arguments)))
    facts += [f"{problem.objective} the score"] if problem.objective else []
    tools = {
        "interactor": problem.interactor,
        "scores": problem.groups,
        "generator": problem.generator,
        "validator": problem.validators,
        "input format": problem.description,
        "visualizer": problem.visualizer,
    }
    facts += [name for name, present in tools.items() if present]
    facts += [f"statement {short_path(problem.statement)}"] if problem.statement else []
    solutions = [
        [
            plain(solution.name),
            plain(languages[problem.name, solution.name]),
            plain(_remarks(problem, solution)),
        ]
        for solution in chosen.solutions
    ]
    titles = list(_case_titles(chosen.cases))
    names = titles if everything else titles[:_MOST_CASES]
    if left_out := len(titles) - len(names):
        names.append(f"and {left_out:,} more, which --verbose shows")
    # The table cuts long notes, and these say how to override a guess about a class.
    steps = [gap.step for gap in chosen.gaps if gap.is_open and gap.step and chosen.outside_paths]
    return [
        Heading(problem.name + (f": {problem.title}" if problem.title else "")),
        Prose([plain(", ".join(facts), "faint")], attached=True),
        Table(["solution", "language", "notes"], solutions) if solutions else say("No solutions."),
        *map(say, dict.fromkeys(steps)),
        Prose([[Span("cases: ", "strong"), Span(", ".join(names) or "none")]]),
    ]


def _case_titles(cases: Sequence[Case]) -> Iterator[str]:
    """Name the cases. All the seeds of a generated one share a title."""
    for place, group in groupby(cases, lambda case: case.place if case.recipe else None):
        if place is None:
            yield from map(_case_title, group)
        else:
            first, *rest = group
            series = f" to {rest[-1].name} ({len(rest) + 1:,} " if rest else " ("
            yield f"{first.name}{series}generated)"


def _case_title(case: Case) -> str:
    if case.obstacle:
        return f"{case.name} ({case.obstacle[1].splitlines()[0]})"
    return case.name + ("" if case.is_checked else " (no expected output)")


def _remarks(problem: Problem, solution: Solution) -> str:
    remarks = ["reference"] if solution == problem.reference else []
    if submission := solution.submission:
        remarks.append("; ".join(submission.notes))
    remarks += [" ".join(f"{name}()" for name in solution.functions)]
    if solution.declared_wrong:
        rules = solution.expectations
        required = dict.fromkeys(verdict for rule in rules for verdict in rule.required)
        allowed = (v for v in Verdict if v.failed and all(v in rule.permitted for rule in rules))
        remarks.append(
            f"expects {'/'.join(required)}" if required else f"may get {'/'.join(allowed)}"
        )
    found = "" if solution.input_file else " (found in its source)"
    if solution.input_places and not solution.input_file:
        remarks += [f"reads {short_path(path)}" for path in solution.input_places]
    else:
        remarks += [f"reads {path}{found}" for path in solution.input_files]
    if solution.embeds_input:
        remarks.append("is built for each case")
    if solution.output_file:
        remarks.append(f"writes {solution.output_file}")
    else:
        remarks += [f"writes {path} (found in its source)" for path in solution.file_usage.outputs]
    if parts := solution.parts:
        remarks += [f"part {parts[0]}" + (", and others if printed" if parts[1:] else " only")]
    if solution.skip:
        remarks.append(f"skips {' '.join(solution.skip)}")
    return ", ".join(filter(None, remarks))


def _problem_json(chosen: Selection, languages: LanguageTitles) -> dict[str, object]:
    problem = chosen.problem
    return {
        "name": problem.name,
        "title": problem.title,
        "parts": [part for part in problem.parts if part],
        "statement": problem.statement and str(problem.statement),
        "solutions": [
            {
                "name": solution.name,
                "path": str(solution.path),
                "input_files": solution.input_files,
                "language": languages[problem.name, solution.name],
                **({"notes": solution.submission.notes} if solution.submission else {}),
            }
            for solution in chosen.solutions
        ],
        "cases": [{"name": case.name, "checked": case.is_checked} for case in chosen.cases],
    }

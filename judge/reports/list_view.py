"""What was found, and what was passed over."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from judge.errors import short_path
from judge.model.problem import IgnoredFile, Problem, Solution
from judge.model.verdict import Verdict
from judge.reports.blocks import Block, Heading, Prose, Span, Table, plain, say
from judge.reports.json_report import document
from judge.reports.renderings import Renderings
from judge.units import count, show_bytes, show_limit

_MOST_CASES = 60
LanguageTitles = Mapping[tuple[str, str], str]  # By problem and solution.


def of_listing(
    problems: Sequence[Problem],
    languages: LanguageTitles,
    strays: Sequence[IgnoredFile],
    all_: bool,
) -> Renderings:
    strays = [*strays, *(item for problem in problems for item in problem.ignored)]

    def blocks(_: int) -> list[Block]:
        found = [block for one in problems for block in _problem_blocks(one, languages, all_)]
        if not strays:
            return found or [say("There are no problems yet.")]
        lines = [
            [Span(short_path(path)), Span(f": {reason}", "faint")] for path, reason, _ in strays
        ]
        return [*found, Heading("passed over"), Prose(lines)]

    def as_json() -> str:
        fields = {
            "problems": [_problem_json(problem, languages) for problem in problems],
            "passed_over": [{"path": str(path), "reason": reason} for path, reason, _ in strays],
        }
        return document("list", True, fields)

    return Renderings(blocks, {".json": as_json})


def _problem_blocks(problem: Problem, languages: LanguageTitles, all_: bool) -> list[Block]:
    facts = [count(len(problem.cases), "case")]
    facts += [count(len(problem.parts), "part")] if problem.parts[0] else []
    facts += [
        "time limit to be inferred"
        if problem.timing and not problem.timing.explicit
        else show_limit(problem.limits.time),
        show_bytes(problem.limits.memory),
    ]
    facts.append("checker " + " ".join((problem.checker.kind, *problem.checker.arguments)))
    tools = {
        "interactor": problem.interactor,
        "scores": problem.groups,
        "generator": problem.generator,
        "validator": problem.validators,
        "visualizer": problem.visualizer,
    }
    facts += [name for name, present in tools.items() if present]
    solutions = [
        [plain(one.name), plain(languages[problem.name, one.name]), plain(_remarks(problem, one))]
        for one in problem.solutions
    ]
    shown = problem.cases if all_ else problem.cases[:_MOST_CASES]
    names = [case.name + ("" if case.expected else " (no expected output)") for case in shown]
    if left_out := len(problem.cases) - len(shown):
        names.append(f"and {left_out:,} more, which --verbose shows")
    return [
        Heading(problem.name + (f": {problem.title}" if problem.title else "")),
        Prose([plain(", ".join(facts), "faint")], attached=True),
        Table(["solution", "language", "notes"], solutions) if solutions else say("No solutions."),
        Prose([[Span("cases: ", "strong"), Span(", ".join(names) or "none")]]),
    ]


def _remarks(problem: Problem, solution: Solution) -> str:
    remarks = ["reference"] * (solution == problem.reference)
    remarks += [" ".join(f"{name}()" for name in solution.functions)]
    if solution.declared_wrong:
        rules = solution.expectations
        required = dict.fromkeys(verdict for rule in rules for verdict in rule.required)
        allowed = (v for v in Verdict if v.failed and all(v in rule.permitted for rule in rules))
        remarks.append(
            f"expects {'/'.join(required)}" if required else f"may get {'/'.join(allowed)}"
        )
    found = "" if solution.input_file else " (found in its source)"
    remarks += [f"reads {path}{found}" for path in solution.input_files]
    if solution.embeds_input:
        remarks.append("is built for each case")
    if solution.output_file:
        remarks.append(f"writes {solution.output_file}")
    else:
        remarks += [f"writes {path} (found in its source)" for path in solution.file_usage.outputs]
    remarks += [f"part {part} only" for part in solution.parts or ()]
    remarks += [f"skips {' '.join(solution.skip)}"] * bool(solution.skip)
    return ", ".join(filter(None, remarks))


def _problem_json(problem: Problem, languages: LanguageTitles) -> dict[str, object]:
    return {
        "name": problem.name,
        "title": problem.title,
        "parts": [part for part in problem.parts if part],
        "solutions": [
            {
                "name": one.name,
                "path": str(one.path),
                "input_files": one.input_files,
                "language": languages[problem.name, one.name],
            }
            for one in problem.solutions
        ],
        "cases": [{"name": case.name, "checked": bool(case.expected)} for case in problem.cases],
    }

"""Small made-up runs, for testing the rules that need no program."""

from judge.assessment.assess import assess, in_order
from judge.model.result import Result
from judge.model.summary import CaseSummary, ProblemSummary, RunSummary, SolutionSummary
from judge.model.verdict import ALL_ACCEPTED, Expectation, Verdict


def results_of(table, **fields):
    """`table` gives each solution's verdicts, as in {"a": "AC WA"}. A dash is a run not made."""
    fields = {"cpu_ms": 1.0, "wall_ms": 1.0} | fields
    return [
        Result(Verdict(word), problem="p", solution=name, case=f"c{at}", part=None, **fields)
        for name, words in table.items()
        for at, word in enumerate(words.split())
        if word != "-"
    ]


def declaring(*verdicts):
    return (Expectation.declaring(tuple(map(Verdict, verdicts))),)


def report_of(results, declared=None, problem=None, solutions=None, **run):
    indexes = sorted({int(result.case[1:]) for result in results})
    names = solutions or sorted({result.solution for result in results})
    fields = {
        "name": "p",
        "title": "",
        "cases": tuple(CaseSummary(f"c{index}", index, 2.0) for index in indexes),
        "solutions": tuple(
            SolutionSummary(n, n, (declared or {}).get(n, ALL_ACCEPTED)) for n in names
        ),
        "complete": True,
        "rerun_arguments": ("p",),
    }
    summary = ProblemSummary(**fields | (problem or {}))
    return assess(RunSummary((summary,), **run), in_order([summary], results))

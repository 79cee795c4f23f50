"""The options of `judge list`, and what it prints."""

from judge.cli import options
from judge.cli.console import publish, show_warning
from judge.cli.request import Request
from judge.reports.views.list import of_listing


def command(
    targets: options.Targets = None,
    folder: options.ProjectFolder = None,
    solutions: options.Solutions = None,
    authors: options.Authors = None,
    cases: options.Cases = None,
    other_cases: options.OtherCases = None,
    statement: options.Statement = None,
    output_format: options.Format = options.OutputFormat.TABLE,
    verbose: options.Verbose = False,
) -> None:
    """Show the problems, solutions and cases found, and what was ignored."""
    request = Request(
        folder=folder,
        targets=targets,
        solutions=solutions,
        authors=authors,
        cases=cases,
        other_cases=other_cases,
        statement=statement,
        all_examples=True,
    )
    project = request.project()
    is_empty = project.root and not project.paths and not (targets or solutions)
    problems = [] if is_empty else request.selections(project)
    titles = {
        (problem.name, solution.name): ""
        if solution.obstacle
        else project.languages.title_of(solution.source)
        for problem in problems
        for solution in problem.solutions
    }
    for warning in (warning for problem in problems for warning in problem.warnings):
        show_warning(warning)
    strays = project.ignored if is_empty else []
    publish(of_listing(problems, titles, strays, verbose), output_format)

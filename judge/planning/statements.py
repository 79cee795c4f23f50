"""Giving a problem its statement's examples, limits and tolerance. Any setting wins over those."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from itertools import count as numbers_from
from pathlib import Path

from judge.content import Bytes, Content, RawFile
from judge.errors import Place, short_path
from judge.formats.loaded import LoadedProblem
from judge.formats.statements import Reading, hint_about_sources, note_about, read_named, read_own
from judge.judging.checkers import icpc_default
from judge.model.limits import Limits
from judge.model.problem import Case, Checker, Part, Problem
from judge.model.statement import Statement, Tolerance
from judge.names.statements import is_generic_statement
from judge.planning.overrides import Overrides
from judge.units import count, show_bytes, show_limit

_SPARE_BYTES = 1024  # For the extra spaces of a sample's file.


def with_statement(loaded: LoadedProblem, overrides: Overrides) -> LoadedProblem:
    named = read_named(overrides.statement) if overrides.statement else None
    if loaded.read_only_folder:  # A package declares its cases, its limits and its checker.
        path = overrides.statement or loaded.problem.statement
        return replace(loaded, problem=replace(loaded.problem, statement=path))
    statement, passed_over = Reading(named) if named else read_own(loaded)
    if statement is None:
        # An `a.md` may well be notes, and is missed only by a problem that has nothing else.
        has_cases = bool(loaded.problem.cases)
        missed = (f for f in passed_over if not has_cases or is_generic_statement(f.path.name))
        sources = () if has_cases else (solution.path for solution in loaded.problem.solutions)
        notes = loaded.statement_note, note_about(missed), hint_about_sources(sources)
        return replace(loaded, statement_note=" ".join(filter(None, notes)))
    taken = _Taking(statement, loaded, overrides)
    problem, home = taken.applied_to(loaded.problem), loaded.home
    if home:
        reload = home.reload
        home = replace(home, reload=lambda: taken.applied_to(reload()))
    return replace(
        loaded,
        problem=problem,
        other_cases=None if loaded.other_cases is None else problem.cases,
        home=home,
        ignored=tuple(file for file in loaded.ignored if not taken.is_statement(file.path)),
        statement_note=taken.note(problem),
    )


def _checker_for(tolerance: Tolerance) -> Checker:
    bounds = tolerance.spelled
    if bounds and tolerance.absolute == tolerance.relative:
        return Checker("float", (bounds["absolute"],))
    flags = (word for kind in bounds for word in (f"float_{kind}_tolerance", bounds[kind]))
    return Checker(icpc_default.NAME, ("case_sensitive", *flags))


class _Taking:
    """What one problem takes from its statement."""

    def __init__(self, statement: Statement, loaded: LoadedProblem, overrides: Overrides) -> None:
        assert statement.path
        self._statement, self._path, self._overrides = statement, statement.path, overrides
        self._real_path = self._path.resolve()
        self._case_settings = loaded.case_settings
        # Cases that share their limits or their checker must go on sharing one object, for speed.
        self._limits, self._checker = cache(self._stated_limits), cache(self._stated_checker)
        problem, own, usual = loaded.problem, loaded.settings, Limits()
        # Another tool's file may have set a limit too.
        has_time = "time_limit" in own or problem.limits.time != usual.time
        has_memory = "memory_limit" in own or problem.limits.memory != usual.memory
        self._time = None if has_time else statement.time_limit
        self._memory = None if has_memory else statement.memory_limit
        self._has_interactor = problem.is_interactive or bool(overrides.interactor)
        is_plain = not (self._has_interactor or statement.interaction)
        is_plain = is_plain and not (problem.objective or overrides.objective)
        is_compared = is_plain and "checker" not in own
        self._tolerance = statement.tolerance if is_compared else None
        self._several_answers = statement.several_answers if is_compared else ""
        self._takes_examples = is_plain and problem.parts == (None,) and loaded.other_cases is None
        self._examples = statement.examples if self._takes_examples else ()

    def is_statement(self, path: Path) -> bool:
        return path.name == self._path.name and path.resolve() == self._real_path

    def applied_to(self, problem: Problem) -> Problem:
        cases = [
            self._judged_as_stated(case)
            for case in problem.cases
            if not (isinstance(case.input, RawFile) and self.is_statement(case.input.path))
        ]
        problem = replace(
            problem,
            statement=self._path,
            limits=self._limits(problem.limits),
            checker=self._checker(problem.checker),
        )
        return self._with_examples(problem, cases)

    def note(self, problem: Problem) -> str:
        taken = ", ".join(self._taken(problem))
        lead = f"The statement is {short_path(self._path)}"
        note = f"{lead}: {taken}." if taken else f"{lead}."
        if self._statement.interaction and not self._has_interactor:
            note += " Its problem is interactive, so name an interactor with --interactor."
        if self._takes_examples and self._statement.has_unread_examples:
            which = "some of its examples" if self._examples else "its examples"
            note += f" The judge could not read {which}. Add any that are missing with `judge add`."
        return note

    def _taken(self, problem: Problem) -> Iterator[str]:
        overrides = self._overrides
        if examples := sum(case.place == Place(self._path) for case in problem.cases):
            yield count(examples, "example")
        if self._time and not overrides.time_limit:
            yield f"time limit {show_limit(self._time.value)}"
        if self._memory and not overrides.memory_limit:
            yield f"memory limit {show_bytes(self._memory.value)}"
        if self._tolerance and not overrides.checker:
            yield str(self._tolerance.value)
        if self._several_answers and not overrides.checker:
            yield "several right answers"

    def _stated_limits(self, limits: Limits, own: Collection[str] = ()) -> Limits:
        if self._time and "time_limit" not in own:
            limits = replace(limits, time=self._time.value)
        if self._memory and "memory_limit" not in own:
            limits = replace(limits, memory=self._memory.value)
        return limits

    def _stated_checker(self, checker: Checker) -> Checker:
        if self._tolerance:
            checker = _checker_for(self._tolerance.value)
        return replace(checker, several_answers=self._several_answers)

    def _judged_as_stated(self, case: Case) -> Case:
        own = self._case_settings.get(case.place, ()) if case.place else ()
        checker = case.checker if "checker" in own else self._checker(case.checker)
        return replace(case, limits=self._limits(case.limits, own), checker=checker)

    def _with_examples(self, problem: Problem, cases: list[Case]) -> Problem:
        """Put the examples first. A case that has the input of one stands for it."""
        if not self._examples:
            return replace(problem, cases=tuple(cases))
        largest = 2 * max(len(given.encode()) for given, _ in self._examples) + _SPARE_BYTES
        by_words = {
            tuple(start.split()): at
            for at, case in reversed(list(enumerate(cases)))
            if not case.recipe and len(start := case.input.head(largest)) < largest
        }
        used, new = {case.name for case in cases}, []
        numbers = {}
        for number, example in enumerate(self._examples, start=1):
            given, answer = (Bytes(text.encode()) for text in example)
            expected: dict[Part, Content] = {None: answer} if answer.data.strip() else {}
            if (at := by_words.get(tuple(given.data.split()))) is not None:
                if not cases[at].is_checked:
                    cases[at] = replace(cases[at], expected=expected)
                    numbers[cases[at].name] = number
                continue
            names = (f"example-{number}" + (f"-{n}" if n > 1 else "") for n in numbers_from(1))
            name = next(name for name in names if name not in used)
            new.append(replace(problem.new_case(name, given, Place(self._path)), expected=expected))
            numbers[name] = number
        return replace(problem, cases=(*new, *cases), example_numbers=numbers)

"""Finding the arguments that a solution needs, by trying the usual ones in the sandbox."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from judge.content import decode
from judge.discovery.adopt.days import TAKES_ARGUMENTS
from judge.discovery.adopt.draft import Draft, Placement
from judge.discovery.adopt.survey import Survey
from judge.errors import JudgeError
from judge.execution.runner import Runner
from judge.execution.threads import with_progress
from judge.formats.judge_yaml.patterns import filled
from judge.judging.answers.plausibility import implausible
from judge.judging.checkers.streams import is_blank
from judge.judging.outputs import SHOWN
from judge.model.problem import Problem, Solution
from judge.model.verdict import Verdict
from judge.workflows.adopt.trying import real_case, try_briefly

_ENOUGH_DAYS = 3
_MOST_FAILED_DAYS = 4
_FOR_A_DAY = ("", "{input}", "{part}", "{input} {part}", "{part} {input}")
# A source that has one of these in quotes may want it as an argument.
_WORDS = {
    "input": "input",
    "real": "real",
    "b": "{part:a}",
    "two": "{part:one}",
    "part2": "part{part}",
}
_DAYS = ("{day:d}", "{day:02}", "day{day:02}", "day{day:d}", "{year} {day:d}", "{year} {day:02}")
_AFTER_THE_DAY = ("", " {part}", " {input}", " {part} {input}", " part{part}")
_JOINED = ("{day:d}{part:a}", "{day:d}.{part}", "{day:d}-{part}", "day{day:d}-{part}")
_SUBCOMMAND = re.compile(r"""["'](day|run|solve)["' ]""")
_OPTIONS = {"year": "{year}", "day": "{day:d}", "part": "{part}"}
_OPTIONS |= dict.fromkeys(("input", "file"), "{input}")
# How well a try went.
_USELESS, _READ_THE_INPUT, _FINISHED, _ONE_ANSWER, _BOTH_ANSWERS = range(5)


class _Merit(NamedTuple):
    level: int
    heeds_part: bool = True  # False if it is told the part, and gives one answer for all.


def find_arguments(
    runner: Runner, survey: Survey, draft: Draft, load: Callable[[str], Problem]
) -> None:
    """Give each solution its `args`. A day that no arguments can select is taken out."""
    groups = defaultdict(list)
    for one in draft.placements:
        groups[one.rule.solution, one.rule.source].append(one)
    tryer = _Tryer(runner, survey, load)
    with_progress(runner.session, "finding the arguments", tryer.find_usual, list(groups.values()))
    with_progress(runner.session, "trying the solutions", tryer.correct, tryer.untried)
    for one in list(draft.placements):
        if one.rule.source and not one.rule.args:
            draft.placements.remove(one)
            why = tryer.obstacles.get(one.rule.source) or (
                "no usual arguments make it run this day"
                if one.input
                else "this day has no input to try it on"
            )
            draft.unplaced[one.path] = f"{one.rule.source} may run it, but {why}"


class _Tryer:
    def __init__(self, runner: Runner, survey: Survey, load: Callable[[str], Problem]) -> None:
        self.obstacles: dict[str, str] = {}  # Why a program for all days cannot be started.
        self.untried: list[Placement] = []
        self._runner = runner
        self._survey = survey
        self._load = load

    def find_usual(self, group: list[Placement]) -> None:
        """Try the first solutions of one pattern, and give all of them what worked most often."""
        found: dict[Path, str] = {}
        failures = 0
        for one in (one for one in group if one.input):
            if len(found) >= _ENOUGH_DAYS or (failures >= _MOST_FAILED_DAYS and not found):
                break
            best = self._best(one, _commonest(found.values()))
            failures += best is None
            found |= {} if best is None else {one.path: best}
        usual = "".join(_commonest(found.values()))
        for one in group:
            one.change(args=usual if one.rule.source else found.get(one.path, usual))
            # A program for all days is the same for each, and so needs no more tries.
            if found and one.input and not one.rule.source and one.path not in found:
                self.untried.append(one)

    def correct(self, one: Placement) -> None:
        """Find other arguments for a solution, if the usual ones do not work for it."""
        if (best := self._best(one, [one.rule.args])) is not None:
            one.change(args=best)

    def _best(self, one: Placement, likely: list[str]) -> str | None:
        try:
            return self._search(one, likely)
        except JudgeError:  # A run will say what is wrong with it.
            return None

    def _search(self, one: Placement, likely: list[str]) -> str | None:
        problem = self._load(one.problem)
        solution = next(own for own in problem.solutions if own.path == one.path)
        code = self._survey.code_of(solution.source)
        if solution.functions or not TAKES_ARGUMENTS.search(code):
            return ""
        best, best_merit = None, _Merit(_FINISHED if one.rule.source else _USELESS)
        for args in dict.fromkeys([*likely, *_candidates(one, code)]):
            if "{year}" not in args or "year" in one.fields:
                merit = self._merit(problem, solution, one, args)
                if merit > best_merit:
                    best, best_merit = args, merit
                works = merit.level >= _FINISHED and merit.heeds_part
                is_enough = works and (args in likely or not one.rule.source)
                if merit.level == _BOTH_ANSWERS or (is_enough and best is not None):
                    break
        return best

    def _merit(self, problem: Problem, solution: Solution, one: Placement, args: str) -> _Merit:
        fields = {name: value for name, value in one.fields.items() if name != "part"}
        words = tuple(shlex.split(filled(args, fields)))
        solution = replace(solution, arguments=words)
        attempts = try_briefly(self._runner, problem, solution, real_case(problem))
        if not (first := attempts[0].outcome).ran:
            cause = first.message.partition("\n")[0]
            self.obstacles[one.rule.source] = f"it gets {first.verdict}: {cause}"
        read = [own for own in attempts if own.outcome.ran and not own.outcome.input_unread]
        answers = [own.answer.digest() for own in read if own.answer and not is_blank(own.answer)]
        heeds_part = not solution.takes_part or len(set(answers)) == len(answers)
        given = decode(real_case(problem).input.head(SHOWN))
        sure = {
            own.answer.digest()
            for own in read
            if own.answer
            and not own.outcome.doubt
            and not implausible(own.outcome.answer or "", given)
        }
        if answers and sure:
            return _Merit(_BOTH_ANSWERS if len(sure) == len(attempts) else _ONE_ANSWER, heeds_part)
        if any(own.outcome.verdict in (Verdict.RAN, Verdict.TLE) for own in read):
            return _Merit(_FINISHED, heeds_part)
        return _Merit(_READ_THE_INPUT if read else _USELESS)


def _candidates(one: Placement, code: str) -> Iterator[str]:
    options = {}
    for name, value in _OPTIONS.items():
        go_flag = re.search(rf'flag\.\w+\((?:&[\w.]+, *)?"({name}|{name[0]})"', code)
        long_option = re.search(rf"""["' ](--{name}[\w-]*)""", code)
        if long_option:
            options[name] = f"{long_option[1]} {value}"
        elif go_flag:
            options[name] = f"-{go_flag[1]} {value}"
    if real := re.search(r"""flag\.Bool\w*\((?:&[\w.]+, *)?"(r|real)"|["'](--real)["']""", code):
        options["real"] = real[2] or f"-{real[1]}"
    without_part = " ".join(text for name, text in options.items() if name != "part")
    named = [text for text in (without_part, " ".join(options.values())) if text]
    words = [text for word, text in _WORDS.items() if re.search(rf"[\"']{word}[\"']", code)]
    if not one.rule.source:
        named = [text for text in named if "{day" not in text]
        # Without these options, it may solve only one part, or only the example.
        first = named[-1:] if options.keys() & {"part", "real"} else []
        yield from (*first, *_FOR_A_DAY[:2], *words, *named, *_FOR_A_DAY[2:])
        return
    yield from (text for text in named if "{day" in text)
    rests = (*_AFTER_THE_DAY[:2], *(f" {word}" for word in words), *_AFTER_THE_DAY[2:])
    yield from (day + rest for rest in rests for day in _DAYS)
    yield from _JOINED
    for command in dict.fromkeys(_SUBCOMMAND.findall(code)):
        yield from (f"{command} {{day:d}}{rest}" for rest in _AFTER_THE_DAY[:2])


def _commonest(found: Iterable[str]) -> list[str]:
    return [args for args, _ in Counter(found).most_common(1)]

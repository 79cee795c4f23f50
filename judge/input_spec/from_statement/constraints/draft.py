"""A description that grows by one rule at a time, and that every sample always fits."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.errors import JudgeError, Place
from judge.input_spec.from_statement.cues import Promise
from judge.input_spec.from_statement.layout import StatedRule
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import cells
from judge.input_spec.language.checking import violation
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import Passage
from judge.input_spec.language.reading import Invalid, read

MOST_RULES = 150


class Refused(Exception):
    """A rule cannot be part of the description."""

    def __init__(self, cause: str = "") -> None:
        self.cause = cause


class Draft:
    def __init__(
        self,
        input_format: str,
        samples: Sequence[bytes],
        kinds: Iterable[StatedRule],
        numbers: Iterable[str],
    ) -> None:
        """`kinds` say which variables are words or decimals. It may raise Refused."""
        self._input_format = input_format
        self.rules = list(kinds)
        self._kinds = len(self.rules)
        # A description must mention each variable, and some have no rule yet.
        self._mentions = [f"{name} = {name}" for name in numbers]
        try:
            self.description = self._parsed(self.rules)
            self._samples = [read(self.description, sample) for sample in samples]
        except (JudgeError, Invalid):
            raise Refused from None

    def _parsed(self, rules: Iterable[StatedRule], is_final: bool = False) -> Description:
        lines = [*(rule.text for rule in rules), *(() if is_final else self._mentions)]
        constraints = Passage("".join(f"{line}\n" for line in lines), Place(Path(), 1))
        return parse_description(Passage(self._input_format), constraints)

    def tried(self, text: str) -> Description:
        """Give the description with one more rule. It raises Refused if a sample breaks that."""
        if len(self.rules) >= MOST_RULES:
            raise Refused(f"the judge reads at most {MOST_RULES} rules")
        try:
            stricter = self._parsed([*self.rules, StatedRule(text, "")])
        except JudgeError:
            raise Refused from None
        if any(
            (variable.decimals is None) != (self.description.variables[name].decimals is None)
            or bool(variable.pattern) != bool(self.description.variables[name].pattern)
            for name, variable in stricter.variables.items()
        ):
            raise Refused
        new = tuple(own for own in stricter.conditions if own.clause.text == text)
        if any(violation(replace(stricter, conditions=new), sample) for sample in self._samples):
            raise Refused(f"a sample breaks `{text}`")
        return stricter

    def holds(self, text: str) -> bool:
        try:
            self.tried(text)
        except Refused:
            return False
        return True

    def values(self, name: str) -> list[Any]:
        """List the values of a variable in all the samples."""
        variable = self.description.variables[name]
        return [row[key] for sample in self._samples for row, key in cells(sample, variable)]

    def has(self, text: str) -> bool:
        return any(rule.text == text for rule in self.rules)

    def implies(self, text: str) -> bool:
        """Whether a comparison is already a part of some rule."""
        try:
            tests = {
                own.test for own in self._parsed([*self.rules, StatedRule(text, "")]).conditions
            }
        except JudgeError:
            return False
        return tests == {own.test for own in self.description.conditions}

    def add(self, rule: StatedRule) -> None:
        if not self.has(rule.text):
            self.description = self.tried(rule.text)
            self.rules.append(rule)

    def suggest(self, text: str, wider: str = "") -> bool:
        """Add a bound, or a rule that the statement implies, if it holds in every sample."""
        return self._is_added(StatedRule(text, "", wider))

    def assume(self, text: str, promise: Promise) -> bool:
        """Add a rule that holds in every sample, though that may be chance."""
        return self._is_added(StatedRule(text, "", promise=promise))

    def _is_added(self, rule: StatedRule) -> bool:
        try:
            self.add(rule)
        except Refused:
            return False
        return True

    def obstacle(self) -> StatedRule | None:
        """Find a rule that keeps the judge from making inputs. It raises Refused if none can go."""
        try:
            InputGenerator(self._parsed(self.rules, is_final=True)).check_satisfiable()
        except JudgeError as error:
            line = error.place.line if error.place else None
            if not line or line <= self._kinds:
                raise Refused from None
            return self.rules[line - 1]
        return None

    def remove(self, rule: StatedRule) -> None:
        self.rules.remove(rule)
        try:
            self.description = self._parsed(self.rules)
        except JudgeError:
            raise Refused from None

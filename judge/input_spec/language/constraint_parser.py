"""Parsing `constraints`, which completes a description."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import partial

from judge.errors import suggest
from judge.input_spec.language.bounds import derive_bounds
from judge.input_spec.language.description import (
    GRAPH_PROPERTIES,
    LIST_PROPERTIES,
    Condition,
    Description,
    Property,
    Variable,
)
from judge.input_spec.language.expression_parser import EXAMPLES, ExpressionParser, innermost
from judge.input_spec.language.expressions import (
    POSITION,
    PREDICATES,
    Constant,
    Expression,
    Name,
    whole,
)
from judge.input_spec.language.format_parser import parse_format
from judge.input_spec.language.format_tree import Array, FormatTree, Line, Repeat, Slot, nodes_of
from judge.input_spec.language.notation import (
    NAME,
    QUOTED,
    Clause,
    Passage,
    constraints_in,
    plain_signs,
)
from judge.input_spec.language.patterns import one_of, parse_pattern

_NAMES = rf"(?P<names>{NAME}(?: *, *{NAME})*)"
_MATCHES = re.compile(rf"{_NAMES} +match(?:es)? +(?P<pattern>.+)")
_IN = re.compile(rf"{_NAMES} +in *\{{(?P<words>.*)\}}")
_DECIMALS = re.compile(
    rf"{_NAMES} +(?:has|have) +(?P<up_to>up to +)?(?P<n>[0-9]{{1,2}}) +decimals?"
)
_PROPERTY = re.compile(r"(?P<kind>[a-z_]+) *\((?P<arguments>[^()]*)\)")
_NO_NEWS = re.compile(r"all (?:input )?values (?:in (?:the )?input )?are integers", re.IGNORECASE)
_USUAL_DECIMALS = 3


def parse_description(input_format: Passage, constraints: Passage) -> Description:
    """Parse a description. It raises JudgeError, with the line and the cause, if it is bad."""
    format_tree, slots = parse_format(input_format)
    parser = _ConstraintParser(slots)
    others = [clause for clause in constraints.clauses() if not parser.read_type(clause)]
    parser.assume_words(others)
    for clause in others:
        for text in constraints_in(plain_signs(clause.text)):
            parser.read_rule(text, clause)
    _check_counts(format_tree, parser.variables)
    description = Description(
        input_format.text,
        constraints.text,
        format_tree,
        slots,
        parser.variables,
        tuple(parser.conditions),
        tuple(parser.properties),
    )
    derive_bounds(description)
    return description


class _ConstraintParser:
    def __init__(self, slots: dict[str, Slot]) -> None:
        self._slots = slots
        self.variables = {
            name: Variable(name, slot)
            for name, slot in slots.items()
            if name[0] != "#" and not name.endswith("[]")
        }
        self.conditions: list[Condition] = []
        self.properties: list[Property] = []

    def read_type(self, clause: Clause) -> bool:
        """Read a constraint that says what kind of value a variable is, if it is one."""
        text = plain_signs(clause.text)
        found = _MATCHES.fullmatch(clause.text) or _IN.fullmatch(text) or _DECIMALS.fullmatch(text)
        for variable in self._named(found["names"], clause) if found else ():
            assert found
            if variable.rule or variable.slot.is_counter:
                raise clause.error(f"it is already known what `{variable.name}` is")
            variable.rule = clause
            if found.re is _MATCHES:
                count = partial(self._length, clause, variable)
                variable.pattern = parse_pattern(found["pattern"], clause, count)
            elif found.re is _DECIMALS:
                variable.decimals = int(found["n"])
                variable.fewest_decimals = 0 if found["up_to"] else variable.decimals
            elif not (words := re.findall(rf"{QUOTED}|[^\s,]+", found["words"])):
                raise clause.error("the list is empty")
            elif all(re.fullmatch("0|-?[1-9][0-9]{0,99}", word) for word in words):
                variable.choices = tuple(sorted(set(map(int, words))))
            elif "..." in words:
                raise clause.error("the dots do not say which values there are", EXAMPLES)
            else:
                variable.pattern = one_of([word.strip('"') or word for word in words])
        return bool(found)

    def assume_words(self, clauses: list[Clause]) -> None:
        """Take a variable for a word if a constraint bounds its length."""
        for clause in clauses:
            for name in re.findall(rf"\blen *\( *({NAME}) *\)", clause.text):
                variable = self.variables.get(name)
                if variable and not (
                    variable.rule or variable.slot.array or variable.slot.is_counter
                ):
                    variable.rule = clause
                    variable.pattern = parse_pattern(r"\S+", clause, lambda _: Constant(1))

    def read_rule(self, text: str, clause: Clause) -> None:
        if (found := _PROPERTY.fullmatch(text)) and found["kind"] not in PREDICATES:
            self._read_property(found["kind"], found["arguments"], clause)
        elif not _NO_NEWS.fullmatch(text):
            parser = self._parser(text, clause)
            tests = parser.tests()
            parser.finish()
            for side, bound in parser.compared:
                self._note_decimals(side, bound)
            for test in tests:
                self._add_condition(test, clause)

    def _parser(self, text: str, clause: Clause) -> ExpressionParser:
        texts = {name for name, variable in self.variables.items() if variable.pattern}
        return ExpressionParser(text, clause, self._slots, texts)

    def _named(self, names: str, clause: Clause) -> list[Variable]:
        found = []
        for written in re.split(" *, *", names.strip()):
            name = written if written in self.variables else re.sub("_[ijk]+$", "", written)
            if name not in self.variables:
                hint = suggest(
                    name, [variable for variable in self.variables if re.fullmatch(NAME, variable)]
                )
                raise clause.error(f"`{name}` is not in the input_format", hint)
            found.append(self.variables[name])
        return found

    def _length(self, clause: Clause, word: Variable, text: str) -> Expression:
        parser = self._parser(plain_signs(text), clause)
        length = parser.expression()
        parser.finish()
        for name in length.names - {POSITION}:
            slot = self._slots[name]
            is_visible = slot.scope == word.slot.scope[: len(slot.scope)] and not slot.array
            if slot.order >= word.slot.order or not is_visible or parser.is_text(Name(name)):
                raise clause.error(f"`{name}` is not one number that comes before `{word.name}`")
        if parser.is_text(length) or (POSITION in length.names and not word.slot.scope):
            raise clause.error(f"`{text}` is not a length")
        return length

    def _note_decimals(self, side: Expression, bound: Expression) -> None:
        """Take a variable for a decimal if one of its bounds has a decimal point."""
        if isinstance(bound, Constant) and isinstance(bound.constant, Decimal):
            digits = min(-int(bound.constant.as_tuple().exponent), 18)
            variable = self.variables.get(side.name) if isinstance(side, Name) else None
            if variable and not variable.rule and not variable.slot.is_counter:
                variable.decimals = max(variable.decimals or _USUAL_DECIMALS, digits)
                variable.has_any_decimals = True

    def _add_condition(self, test: Expression, clause: Clause) -> None:
        slots = {name: self._slots[name] for name in sorted(test.names - {POSITION})}
        scope = innermost(slots, clause)
        arrays = tuple(whole(name) for name, slot in slots.items() if slot.array)
        if POSITION in test.names and not scope and not arrays:
            raise clause.error("`i` is a position in a list, but no list is named here")
        self.conditions.append(Condition(test, clause, scope, arrays))

    def _read_property(self, kind: str, arguments: str, clause: Clause) -> None:
        if kind not in LIST_PROPERTIES + GRAPH_PROPERTIES:
            hint = suggest(kind, [*LIST_PROPERTIES, *GRAPH_PROPERTIES, *PREDICATES])
            raise clause.error(f"`{kind}` is not a property of a list", hint)
        variables = self._named(arguments, clause)
        are_integers = not any(
            variable.pattern or variable.decimals is not None for variable in variables
        )
        if kind in GRAPH_PROPERTIES and (len(set(variables)) != 2 or not are_integers):
            hint = f"Write {kind}(u, v)."
            raise clause.error(f"`{kind}` takes the two integers at an edge's ends", hint)
        if kind in ("permutation", "covering") and (len(variables) != 1 or not are_integers):
            raise clause.error(f"`{kind}` takes one list of integers")
        parser = self._parser("", clause)
        columns = tuple(parser.column(Name(variable.name)) for variable in variables)
        scope = innermost({variable.name: variable.slot for variable in variables}, clause)
        if len({(variable.slot.scope, bool(variable.slot.array)) for variable in variables}) > 1:
            raise clause.error("its variables are in different lists")
        scope = scope if variables[0].slot.array else scope[:-1]
        names = tuple(variable.name for variable in variables)
        self.properties.append(Property(kind, names, columns, clause, scope))


def _check_counts(format_tree: FormatTree, variables: dict[str, Variable]) -> None:
    for node in nodes_of(format_tree):
        counts = [node.count] if isinstance(node, Repeat) else []
        for words in node.kinds if isinstance(node, Line) else ():
            counts += [word.length for word in words if isinstance(word, Array) and word.length]
        for name in (name for count in counts for name in count.names):
            variable = variables.get(name.removesuffix("[]"))
            if variable and (variable.pattern or variable.decimals is not None):
                raise node.clause.error(f"`{variable.name}` is a count, so it must be an integer")

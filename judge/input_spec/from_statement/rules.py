"""The constraints that a statement gives for a layout, and what in it was not understood."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from judge.input_spec.from_statement.constraints.claims import Claims, Doubt
from judge.input_spec.from_statement.constraints.draft import Draft, Refused
from judge.input_spec.from_statement.constraints.gaps import (
    add_missing_bounds,
    add_parents,
    add_single_letters,
    add_structure,
    add_usual_graph_rules,
)
from judge.input_spec.from_statement.constraints.kinds import kinds_of
from judge.input_spec.from_statement.constraints.marking import Marked, marked
from judge.input_spec.from_statement.constraints.reading import claims_of, rule_sentences
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.constraints.symbols import Symbols, with_lengths
from judge.input_spec.from_statement.fitting import counting_names, untyped, words_of
from judge.input_spec.from_statement.layout import Layout, StatedInput, StatedRule, Unread, rescaled
from judge.input_spec.from_statement.sentences import FORMULA, Sentence
from judge.input_spec.from_statement.superscripts import restored
from judge.input_spec.infer.source_hints import SourceHints
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import GRAPH_PROPERTIES, Description
from judge.input_spec.language.notation import Passage
from judge.model.statement import Statement

_LONGEST_SENTENCE = 1500
_MOST_SENTENCES = 400
_MOST_SUBTASKS = 40
_MOST_OBSTACLES = 3
_ROW = re.compile(r"(\S+) matches (\S+)\{([^{},]+)\}")


def with_rules(
    layout: Layout,
    statement: Statement,
    sentences: Sequence[Sentence],
    samples: Sequence[bytes],
    hints: SourceHints,
) -> StatedInput | None:
    """Complete a layout. It is None if no description with that layout fits the samples."""
    if (words := words_of(layout.input_format, samples)) is None:
        return None
    plain, named = untyped(layout.input_format), with_lengths(layout, sentences)
    readable, skipped = _marked(named, plain, statement, sentences)
    symbols = Symbols(named, plain, None)
    scoring = (block.text[:_LONGEST_SENTENCE] for block in statement.scoring[:_MOST_SUBTASKS])
    subtasks = [_formulas_marked(text, named, symbols, statement) for text in scoring]
    subjects = Subjects(named, plain, words, readable, subtasks)
    claims = [_implied(rule) for rule in layout.rules]
    claims += [claims_of(own, text, subjects, statement) for own, text in readable.items()]
    try:
        return _Joiner(layout, subjects, [*claims, *skipped], hints).joined(samples)
    except Refused:
        return None


def _marked(
    layout: Layout, plain: Description, statement: Statement, sentences: Sequence[Sentence]
) -> tuple[Mapping[Sentence, Marked], list[Claims]]:
    """Find the formulas of each sentence. Past the limits, a sentence is left unread."""
    readable, skipped = {}, []
    ordered = sorted(rule_sentences(sentences), key=lambda own: own.section in ("story", "output"))
    for at, sentence in enumerate(ordered[: _MOST_SENTENCES + 1]):
        if len(sentence.text) > _LONGEST_SENTENCE or at == _MOST_SENTENCES:
            skipped.append(Claims(sentence, doubt=Doubt.POSSIBLE))
        else:
            symbols = Symbols(layout, plain, sentence)
            readable[sentence] = _formulas_marked(sentence.wording, layout, symbols, statement)
    return readable, skipped


def _formulas_marked(text: str, layout: Layout, symbols: Symbols, statement: Statement) -> Marked:
    text = restored(text, is_flattened=statement.is_flattened)
    return marked(re.sub(FORMULA, lambda own: rescaled(own[0], layout.factors), text), symbols)


def _implied(rule: StatedRule) -> Claims:
    """Take a rule of the layout apart, since a sentence may say more about a row's letters."""
    claims = Claims(Sentence(rule.words, "input", -1), [rule.text])
    if row := _ROW.fullmatch(rule.text):
        claims.constraints = [f"len({row[1]}) = {row[3]}"]
    claims.words.update(re.findall(r"\blen\((\w+)\)", claims.constraints[0]))
    return claims


class _Joiner:
    def __init__(
        self, layout: Layout, subjects: Subjects, claims: Sequence[Claims], hints: SourceHints
    ) -> None:
        self._layout, self._subjects, self._claims = layout, subjects, claims
        counts = counting_names(subjects.untyped.format_tree)
        counts.update(name for name, slot in subjects.untyped.slots.items() if slot.is_counter)
        self._kinds = kinds_of(subjects.words, counts, claims, hints)
        self._doubts = {own.sentence.text: (own.doubt, "") for own in claims if own.doubt}
        for words, rule in self._kinds.broken.items():
            self._doubts[words] = (Doubt.CERTAIN, f"a sample breaks `{rule}`")

    def joined(self, samples: Sequence[bytes]) -> StatedInput:
        layout, kinds = self._layout, self._kinds
        slots = self._subjects.untyped.slots
        numbers = [name for name in self._subjects.words if not slots[name].is_counter]
        numbers = [name for name in numbers if name not in kinds.rules]
        numbers += [name for name, rule in kinds.rules.items() if rule.text.endswith("decimals")]
        draft = Draft(layout.input_format, samples, kinds.rules.values(), numbers)
        self._add_stated(draft, of_graphs=False)
        missing = [
            Unread("", f"nothing was found on the letters of `{name}`, so they are assumed")
            for name in kinds.guessed
        ]
        add_parents(draft, self._subjects)
        missing += add_missing_bounds(draft, self._subjects)
        self._add_stated(draft, of_graphs=True)
        add_single_letters(draft, self._subjects)
        known = {rule.kind for rule in draft.description.properties}
        for own in (own for own in self._claims if own.settled_by in known):
            if self._doubts.get(own.sentence.text) == (own.doubt, ""):
                del self._doubts[own.sentence.text]
        needed = len(draft.rules)
        if self._doubts or missing or layout.unread:
            doubted = [own.sentence for own in self._claims if own.sentence.text in self._doubts]
            add_structure(draft, self._subjects, doubted, [own.sentence for own in self._claims])
        else:
            is_prose = all(own.sentence.section != "constraints" for own in self._claims)
            add_usual_graph_rules(draft, self._subjects, is_prose)
        missing += self._make_satisfiable(draft, draft.rules[needed:])
        return self._result(draft, missing)

    def _make_satisfiable(self, draft: Draft, optional: list[StatedRule]) -> Iterator[Unread]:
        """Drop rules until inputs can be made. Those that only the samples suggest go first."""
        for _ in range(_MOST_OBSTACLES):
            if not (rule := draft.obstacle()):
                return
            dropped = optional if optional and rule not in optional else [rule]
            optional = [own for own in optional if own not in dropped]
            for own in dropped:
                draft.remove(own)
                if own.words:
                    cause = f"the judge finds no input that satisfies `{own.text}`"
                    self._doubts[own.words] = (Doubt.CERTAIN, cause)
            yield from add_missing_bounds(draft, self._subjects)
        if draft.obstacle():
            raise Refused

    def _add_stated(self, draft: Draft, of_graphs: bool) -> None:
        """The rules of graphs come last, because they need to know the vertices."""
        for own in self._claims:
            for text in own.constraints:
                if text in self._kinds.used or text.startswith(GRAPH_PROPERTIES) != of_graphs:
                    continue
                try:
                    draft.add(StatedRule(text, own.sentence.text))
                except Refused as refused:
                    # A sample also breaks a rule for a graph whose vertices were guessed wrongly.
                    if text not in own.asides or of_graphs:
                        self._doubts[own.sentence.text] = (Doubt.CERTAIN, refused.cause)
            if own.sentence.text in self._doubts and not of_graphs:
                for text in own.parts:
                    if not draft.implies(text):
                        with suppress(Refused):
                            draft.add(StatedRule(text, own.sentence.text))

    def _result(self, draft: Draft, missing: Sequence[Unread]) -> StatedInput:
        places = {own.sentence.text: own.sentence.number for own in self._claims}
        rules = sorted(draft.rules, key=lambda rule: (not rule.words, places.get(rule.words, 0)))
        constraints = Passage("".join(f"{rule.text}\n" for rule in rules))
        description = parse_description(Passage(self._layout.input_format), constraints)
        ranked = sorted(self._doubts.items(), key=lambda item: -item[1][0])
        likely = [
            Unread(words, cause) for words, (doubt, cause) in ranked if doubt > Doubt.POSSIBLE
        ]
        possible = [Unread(words) for words, _ in ranked[len(likely) :]]
        unread = dict.fromkeys([*likely, *self._layout.unread, *missing, *possible])
        return StatedInput(self._layout, tuple(rules), tuple(unread), description)

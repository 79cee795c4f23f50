"""Filling in from the samples what a statement does not say, or what was not understood."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, pairwise
from math import ceil, floor, lgamma

from judge.input_spec.from_statement.constraints.draft import Draft, Refused
from judge.input_spec.from_statement.constraints.hints import (
    divisor_hints,
    hints_for,
    subtask_bounds,
)
from judge.input_spec.from_statement.constraints.subjects import Subjects
from judge.input_spec.from_statement.cues import Promise, hinted_promises
from judge.input_spec.from_statement.layout import Unread
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.generate.sizes import Sizes
from judge.input_spec.infer.guess import Range, Widening
from judge.input_spec.language.bounds import span
from judge.input_spec.language.description import Description, Variable
from judge.input_spec.language.expressions import POSITION, Binary, Expression, Name
from judge.input_spec.language.format_tree import Field, Line, nodes_of
from judge.input_spec.language.notation import NAME

_LONGEST, _LARGEST = 1000, 10**9
_MANY = 5  # A comparison that holds this many times is seldom chance.
_VERY_MANY = 8
_MOST_VARIABLES = 24
_MOST_MARKS = 9
_MOST_HINTS = 8


def _all_names(expression: Expression) -> set[str]:
    if isinstance(expression, Name):
        return {expression.name}
    parts = (part for part in vars(expression).values() if isinstance(part, Expression))
    return {name for part in parts for name in _all_names(part)}


def _bounded(description: Description, is_upper: bool) -> set[str]:
    """Find the variables that have a bound on one side, perhaps by way of others."""
    found = {"#i"} | {v.name for v in description.variables.values() if v.choices}
    found.update(p.names[0] for p in description.properties if p.kind == "permutation")
    limits: list[tuple[set[str], set[str]]] = []
    for variable in description.variables.values():
        bounds = variable.upper if is_upper else variable.lower
        limits += [({variable.name}, _all_names(bound.limit)) for bound in bounds]
        if variable.pattern and (
            not is_upper or not (variable.rule and variable.rule.text[-1] == "+")
        ):
            found.add(variable.name)
    for test in (condition.test for condition in description.conditions):
        if isinstance(test, Binary) and is_upper and test.function in ("<", "<=", "=", ">", ">="):
            sides = (test.right, test.left) if test.function[0] == ">" else (test.left, test.right)
            if _only_grows(sides[0]):
                limits.append((_all_names(sides[0]), _all_names(sides[1])))
    for _ in description.variables:
        found.update(*(names for names, needs in limits if needs <= found))
    if not is_upper:  # A limit such as `-n` needs only an upper bound of its own.
        found.update(
            *(names for names, needs in limits if names.isdisjoint(needs) and needs <= found)
        )
    return found


def _only_grows(expression: Expression) -> bool:
    if isinstance(expression, Binary) and expression.function not in ("+", "*", "^", "max"):
        return False
    parts = (part for part in vars(expression).values() if isinstance(part, Expression))
    return all(map(_only_grows, parts))


def add_missing_bounds(draft: Draft, subjects: Subjects) -> Iterator[Unread]:
    """Bound each variable that the statement leaves open."""
    for name in draft.description.variables:
        if all(name not in _bounded(draft.description, side) for side in (False, True)):
            _copy_bounds(draft, name, subjects)
        description = draft.description
        variable = description.variables[name]
        lacks_low, lacks_high = (name not in _bounded(description, side) for side in (False, True))
        if not lacks_low and not lacks_high:
            continue
        if " " in name:  # The format counts these repeats without a variable.
            yield Unread("", f"no bound was found for `{variable.slot.clause.text}`")
            continue
        sizes = Sizes(description)
        seen, is_size = draft.values(name), name in sizes.names
        subject = subjects.symbols.length_of(name).format(name) if variable.pattern else name
        values = [len(word) if variable.pattern else word for word in seen] or [1]
        low, high = floor(min(values)), ceil(max(values))
        if variable.pattern and seen and low == high and (low == 1 or len(values) > 2):
            if (
                not _tie_length(draft, variable, subjects)
                and draft.suggest(f"{subject} = {low}")
                and low > 1
            ):
                yield Unread("", f"no length was found for `{name}`, so one is assumed")
            continue
        is_category = not is_size and high - low < 4 and len(values) > 2 * (high - low) > 0
        wide = Range(low, high, None, is_size or bool(variable.pattern), is_category)
        is_length = variable.pattern or variable.slot.is_counter
        wide = wide.widened(Widening.LONGER if is_length else Widening.ROUNDER, _LONGEST, high)
        lower, upper = _hinted(
            draft, variable, subjects, f"{low} <= {subject}", f"{subject} <= {high}"
        )
        if lacks_low and lacks_high and not variable.pattern and not upper:
            _compare_with_earlier(draft, variable, subjects)
        if lacks_low:
            least = low if is_size and low < 4 else wide.low
            least = min(low, 1) if name in sizes.tests else least
            draft.suggest(lower or f"{least} <= {subject}")
        if lacks_low and low < 0 and not lower:
            draft.assume(f"{name} != 0", Promise.DISTINCT)
        if lacks_high and not (
            (upper and draft.suggest(upper))
            or _tie_length(draft, variable, subjects)
            or _bound_index(draft, variable, subjects, is_category)
        ):
            if not variable.pattern and _bound_by_subtasks(draft, name, subjects, wide.high):
                yield Unread("", f"only subtasks bound `{name}`, so the highest bound is assumed")
                continue
            if not (lacks_low and not is_size and _bound_by_numbering(draft, variable, subjects)):
                _add_open_bound(draft, subject, wide)
        side = "" if lacks_low and lacks_high else "lower " if lacks_low else "upper "
        yield Unread("", f"no {side}bound was found for `{subject}`, so one is assumed")


def _hinted(
    draft: Draft, variable: Variable, subjects: Subjects, lowest: str, highest: str
) -> tuple[str, str]:
    """Take bounds from a sentence. One that a sample breaks gives way only as far as it must."""
    for hint in hints_for(variable.name, bool(variable.pattern), subjects)[:_MOST_HINTS]:
        bounds = list(filter(None, (hint.lower, hint.upper)))
        if bounds and (hint.is_named or all(map(draft.holds, bounds))):
            return _widened(draft, hint.lower, lowest), _widened(draft, hint.upper, highest)
    return "", ""


def _widened(draft: Draft, bound: str, extreme: str) -> str:
    options = (bound, bound.replace(" < ", " <= "), extreme) if bound else ()
    return next(filter(draft.holds, options), "")


def _bound_by_subtasks(draft: Draft, name: str, subjects: Subjects, least: int) -> bool:
    """Take the highest bound of any subtask, unless it is below the one that would be assumed."""
    highs = {"": least}
    for text in subtask_bounds(name, subjects)[:_MOST_HINTS]:
        with suppress(Refused):
            highs[text] = span(draft.tried(text).variables[name], {})[1] or 0
    widest = max(highs, key=highs.__getitem__)
    return bool(widest) and draft.suggest(widest)


def add_parents(draft: Draft, subjects: Subjects) -> None:
    """Assume that `n - 1` numbers in a story about a hierarchy are the parents in a tree."""
    for name in subjects.parents() if subjects.has_hierarchy else ():
        limits = _limits(draft.description, name)
        is_open = name not in _bounded(draft.description, is_upper=True)
        if (is_open or limits) and POSITION not in limits:
            first = min(draft.values(name), default=1)
            draft.suggest(f"0 <= {name} < i" if first == 0 else f"1 <= {name} <= i")


def _copy_bounds(draft: Draft, name: str, subjects: Subjects) -> None:
    """Give a variable the bounds of another with the same symbol, which need not be repeated."""
    slots, symbols = draft.description.slots, subjects.symbols
    beside = [own for own in subjects.words if slots[own].clause == slots[name].clause]
    renamed = {twin: own for own in beside for twin in symbols.twins(own) if twin not in beside}
    for rule in list(draft.rules):
        pieces = [renamed.get(piece, piece) for piece in re.split(f"({NAME})", rule.text)]
        if rule.words and name in pieces and "<" in rule.text:
            with suppress(Refused):
                draft.add(rule._replace(text="".join(pieces)))


def _add_open_bound(draft: Draft, subject: str, wide: Range) -> None:
    usual = wide.widened(Widening.LARGE, _LONGEST, _LARGEST).high
    draft.suggest(f"{subject} <= {wide.high}", f"{subject} <= {usual}" * (usual > wide.high))


def _earlier(draft: Draft, variable: Variable, subjects: Subjects) -> list[str]:
    """List the single integers that come before a variable."""
    tests = draft.description.tests
    return [
        other.name
        for other in list(draft.description.variables.values())[:_MOST_VARIABLES]
        if other.slot.order < variable.slot.order
        and not (other.pattern or other.decimals or subjects.symbols.is_list(other.name))
        and not (tests and other.name in tests.count.names)
    ]


def _compare_with_earlier(draft: Draft, variable: Variable, subjects: Subjects) -> None:
    """Keep `k <= n`, where `n` counts something and `k` does not."""
    counts, name = Sizes(draft.description).names, variable.name
    for other in () if subjects.symbols.is_list(name) else _earlier(draft, variable, subjects)[:4]:
        is_beside = draft.description.slots[other].clause == variable.slot.clause
        if is_beside and (name in counts) != (other in counts):
            draft.suggest(f"{other} <= {name}" if name in counts else f"{name} <= {other}")


def _tie_length(draft: Draft, variable: Variable, subjects: Subjects) -> bool:
    counts = Sizes(draft.description).names
    others = sorted(_earlier(draft, variable, subjects), key=lambda name: name in counts)
    return bool(variable.pattern and not variable.slot.array) and any(
        draft.suggest(f"len({variable.name}) = {other}") for other in others
    )


def _bound_index(draft: Draft, variable: Variable, subjects: Subjects, is_category: bool) -> bool:
    """Look for the `n` of `u <= n`."""
    name = variable.name
    if (
        variable.pattern
        or variable.decimals
        or variable.slot.is_counter
        or not subjects.symbols.is_list(name)
        or name in subjects.sizes
    ):
        return False
    is_end = any(name in pair for pair in subjects.pairs)
    if is_category and not (is_end and subjects.is_graph):
        return False
    for other in _earlier(draft, variable, subjects):
        if is_end or not draft.holds(f"{name} < {other} - 1"):
            signs = ("<", "<=") if _starts_at_zero(name, subjects) else ("<=",)
            if any(draft.suggest(f"{name} {sign} {other}") for sign in signs):
                if min(draft.values(name), default=0) < 0:
                    draft.suggest(f"-{other} <= {name}")
                return True
    return False


def _bound_by_numbering(draft: Draft, variable: Variable, subjects: Subjects) -> bool:
    """Take a single number for one of the things that are "numbered from 1 to n"."""
    name, count = variable.name, subjects.numbering
    if variable.pattern or variable.decimals or subjects.symbols.is_list(name):
        return False
    return count in _earlier(draft, variable, subjects) and draft.suggest(f"{name} <= {count}")


def _starts_at_zero(name: str, subjects: Subjects) -> bool:
    ends = next((pair for pair in subjects.pairs if name in pair), (name,))
    return any("0" in subjects.words[end] for end in ends)


def add_structure(
    draft: Draft, subjects: Subjects, doubted: Sequence[Sentence], sentences: Sequence[Sentence]
) -> None:
    """Keep what holds in every sample, and is either hard to meet by chance or hinted at."""
    unread, statement = (
        " ".join(f"{own.text} {own.translation}" for own in some) for some in (doubted, sentences)
    )
    hinted, told = hinted_promises(unread), hinted_promises(statement)
    ends: set[str] = set()
    firsts = [(row[0], row[1]) for row in subjects.rows if len(row) > 1]
    for pair in list(dict.fromkeys([*subjects.pairs, *firsts]))[:4]:
        if _are_vertices(draft.description, pair) and (
            subjects.is_graph or not _are_ordered(draft.description, pair)
        ):
            ends.update(pair)
            _add_graph(draft, pair, subjects, hinted | (told & {Promise.CONNECTED}))
    for line in nodes_of(draft.description.format_tree):
        for words in line.kinds if isinstance(line, Line) else ():
            fields = subjects.lists(word.name for word in words if isinstance(word, Field))
            if len(fields) > 1 and ends.isdisjoint(fields):
                _add_line(draft, fields[:4], subjects, hinted)
    # A promise in the story or the output is often that a path exists between two corners.
    has_promise = any(own.section in ("story", "output") for own in doubted)
    for name in [own.name for own in draft.description.variables.values() if own.pattern][:2]:
        _add_letters(draft, name, subjects, unread, statement if has_promise else unread)
    for sentence in (own for own in doubted if own.section != "story"):
        for rule in islice(divisor_hints(sentence, subjects), _MOST_HINTS):
            draft.suggest(rule)
    if Promise.DISTINCT in hinted:
        _add_different_points(draft, subjects)
    variables = list(draft.description.variables.values())[:_MOST_VARIABLES]
    for variable in variables:
        is_alone = sum(v.slot.clause == variable.slot.clause for v in variables) == 1
        if subjects.symbols.is_list(variable.name) and (is_alone or variable.slot.array):
            _add_list(draft, variable.name, subjects.words, hinted | (told & {Promise.PERMUTATION}))


def add_single_letters(draft: Draft, subjects: Subjects) -> None:
    """Keep to one of each letter that every grid has once, such as the start of a maze."""
    for name in subjects.lists(sorted(subjects.texts)):
        letters = Counter("".join(subjects.words[name]))
        is_grid = any(rule.text.startswith(f"len({name}) = ") for rule in draft.rules)
        is_grid &= max(map(len, subjects.words[name]), default=0) > 2
        pattern = draft.description.variables[name].pattern
        is_grid &= bool(pattern and len(pattern.alphabet) < _MOST_MARKS)
        if is_grid and 2 < len(letters) < _MOST_MARKS and not draft.description.slots[name].array:
            for letter in sorted(letters.keys() - {'"'}):
                draft.suggest(f'sum(count({name}, "{letter}")) = 1')


def add_usual_graph_rules(draft: Draft, subjects: Subjects, is_prose: bool) -> None:
    """Assume that `n - 1` edges are a tree, and that a graph in prose is simple.

    Prose seldom says that no road goes from a town to itself, though it says if one may.
    """
    for pair in subjects.pairs[:4]:
        is_usual = (is_prose and not subjects.is_query(pair[0])) or pair in subjects.trees()
        if is_usual and subjects.is_graph and _are_vertices(draft.description, pair):
            _add_graph(draft, pair, subjects, set())


def _limits(description: Description, name: str) -> set[str]:
    return {other for bound in description.variables[name].upper for other in bound.limit.names}


def _are_vertices(description: Description, pair: tuple[str, str]) -> bool:
    return bool(_limits(description, pair[0]) & _limits(description, pair[1]) - set(pair))


def _are_ordered(description: Description, pair: tuple[str, str]) -> bool:
    return pair[1] in _limits(description, pair[0])


def _add_graph(
    draft: Draft, pair: tuple[str, str], subjects: Subjects, hinted: set[Promise]
) -> None:
    description, ends = draft.description, ", ".join(pair)
    kinds = {prop.kind for prop in description.properties if prop.names == pair}
    if "tree" in kinds or (pair in subjects.trees() and draft.suggest(f"tree({ends})")):
        if subjects.is_directed and subjects.has_hierarchy:
            draft.suggest(f"reachable({ends})")
        return
    if any(prop.kind == "tree" for prop in description.properties):
        return  # Other pairs are questions about that tree.
    if any(prop.kind in ("connected", "reachable") for prop in description.properties):
        # A promise is about one graph, and not about the queries.
        hinted = hinted - {Promise.CONNECTED}
    if Promise.CONNECTED in hinted and not (
        subjects.may_be_directed and draft.assume(f"reachable({ends})", Promise.CONNECTED)
    ):
        draft.assume(f"connected({ends})", Promise.CONNECTED)
    if "simple" not in kinds and subjects.is_graph and not subjects.allows_repeats:
        _add_simple(draft, pair, subjects)
    if not subjects.is_graph and not kinds and _may_be_ordered(*pair, subjects):
        draft.assume(f"{pair[0]} <= {pair[1]}", Promise.ORDERED_PAIR)


def _may_be_ordered(left: str, right: str, subjects: Subjects) -> bool:
    """Whether `left <= right` in the samples means something. Short samples keep it by chance."""
    letters, seen = (left[0] + right[0]).lower(), len(subjects.words[left])
    if letters in ("lr", "se") or (subjects.has_intervals and letters in ("ab", "ij", "st")):
        return seen > 1
    return seen >= (
        _MANY if subjects.has_intervals and (left, right) in subjects.pairs else _VERY_MANY
    )


def _add_different_points(draft: Draft, subjects: Subjects) -> None:
    """Keep single points apart, such as a start and a goal."""
    names = [name for name in subjects.words if name not in subjects.texts][:_MOST_VARIABLES]
    points = [pair for pair in pairwise(names) if (pair[0][0] + pair[1][0]).lower() == "xy"]
    slots = draft.description.slots
    for (x, y), (other_x, other_y) in combinations(points[:4], 2):
        if slots[x].scope == slots[other_x].scope:
            draft.assume(f"{x} != {other_x} or {y} != {other_y}", Promise.DISTINCT)


def _add_simple(draft: Draft, pair: tuple[str, str], subjects: Subjects) -> None:
    """Assume as much of a simple graph as the statement does not give."""
    ends, loopless = ", ".join(pair), f"{pair[0]} != {pair[1]}"
    is_single = draft.has(f"distinct_edges({ends})") or (
        draft.has(f"distinct({ends})") and _are_ordered(draft.description, pair)
    )
    if (
        is_single
        or subjects.has_ordered_edges
        or not draft.assume(f"simple({ends})", Promise.DISTINCT)
    ):
        if not draft.implies(loopless) and not _are_ordered(draft.description, pair):
            draft.assume(loopless, Promise.DISTINCT)
        if not is_single:
            draft.assume(f"distinct({ends})", Promise.DISTINCT)


def _add_line(
    draft: Draft, fields: Sequence[str], subjects: Subjects, hinted: set[Promise]
) -> None:
    variables = draft.description.variables
    for left, right in pairwise(fields):
        limits = [{bound.limit for bound in variables[name].upper} for name in (left, right)]
        if _are_ordered(draft.description, (left, right)):
            continue
        if limits[0] & limits[1] and _may_be_ordered(left, right, subjects):
            any(
                draft.assume(f"{left} {sign} {right}", Promise.ORDERED_PAIR) for sign in ("<", "<=")
            )
    is_point = any(fields[0] in point for point in subjects.points())
    if Promise.DISTINCT in hinted and (
        is_point or not draft.assume(f"distinct({fields[0]})", Promise.DISTINCT)
    ):
        draft.assume(f"distinct({fields[0]}, {fields[1]})", Promise.DISTINCT)
    if Promise.SORTED in hinted:
        any(draft.assume(f"sorted({name})", Promise.SORTED) for name in fields)


def _add_letters(draft: Draft, name: str, subjects: Subjects, unread: str, about: str) -> None:
    """Keep the letters of a grid that always occur, and those at the cells that have a role."""
    letters = sorted(set("".join(subjects.words[name])) - {'"'})
    if len(letters) > _MOST_MARKS // 2 or draft.description.slots[name].array:
        return
    is_grid = subjects.symbols.is_list(name)
    if max(map(len, subjects.words[name]), default=0) < 2:
        return
    for letter in letters if "at least one" in unread else ():
        count = f'count({name}, "{letter}")'
        if not draft.has(f"sum({count}) = 1"):
            draft.suggest(f"sum({count}) >= 1" if is_grid else f"{count} >= 1")
    if not is_grid:
        return
    variables = draft.description.variables
    numbers = [own for own in subjects.words if not variables[own].pattern][:_MOST_MARKS]
    indexes = {own for own in numbers if _limits(draft.description, own) & set(numbers)}
    cells = [pair for pair in pairwise(numbers) if indexes.issuperset(pair)]
    for row, column in cells:
        # Such a line often changes its cell, which a second line would then find changed.
        is_fixed = any(
            draft.assume(f'{name}[{row}][{column}] = "{own}"', Promise.FIXED_CELL)
            for own in letters
        )
        if is_fixed and subjects.symbols.is_list(row) and not subjects.is_query(row):
            draft.assume(f"distinct({row}, {column})", Promise.DISTINCT)
    if re.search(r"\(1, ?1\)|corner|(?:top|upper).left", about):
        corner = subjects.words[name][0][:1]
        widths = (own for own in reversed(numbers[:2]) if draft.holds(f"len({name}) = {own}"))
        width = next(widths, "")
        if draft.assume(f'{name}[1][1] = "{corner}"', Promise.FIXED_CELL) and width:
            draft.assume(f'{name}[{numbers[0]}][{width}] = "{corner}"', Promise.FIXED_CELL)


def _has_fixed_bound(rule: str, name: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name)}\b[\w, ]* <=? [\d*^ ]+$", rule))


def _add_list(
    draft: Draft, name: str, words: Mapping[str, Sequence[str]], hinted: set[Promise]
) -> None:
    surprise = lgamma(len(set(words[name])) + 1)
    variable = draft.description.variables[name]
    # No statement bounds a permutation by a fixed number, but samples often count from 1.
    is_amount = any(rule.words and _has_fixed_bound(rule.text, name) for rule in draft.rules)
    is_likely = len(set(words[name])) > 3 and not is_amount
    if Promise.PERMUTATION in hinted and draft.suggest(f"permutation({name})"):
        return
    if is_likely and draft.assume(f"permutation({name})", Promise.PERMUTATION):
        return
    is_row = any(rule.text.startswith(f"len({name}) = ") for rule in draft.rules)
    is_index = bool(_limits(draft.description, name)) and not variable.pattern
    if Promise.COVERING in hinted and is_index and draft.suggest(f"covering({name})"):
        return
    # Such as the neighbours of a vertex, whose line says how many there are.
    is_set = (
        is_index
        and variable.slot.array
        and any(
            own.clause == variable.slot.clause and own.scope and other in draft.description.counts
            for other, own in draft.description.slots.items()
        )
    )
    if is_set or (Promise.DISTINCT in hinted and not is_row):
        draft.assume(f"distinct({name})", Promise.DISTINCT)
    if (Promise.SORTED in hinted and surprise) or surprise > 6:
        draft.assume(f"sorted({name})", Promise.SORTED)

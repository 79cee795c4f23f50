"""Putting back the superscripts that pasted `constraints` have lost."""

from __future__ import annotations

import re
from collections.abc import Callable

from judge.input_spec.from_statement.superscripts import looks_flattened, lost_powers
from judge.input_spec.language.notation import Clause, Passage

_TEXT = re.compile(r'"[^"]*"|`[^`]*`| matches .*')
_STEP = "To be clear, type the line with only ASCII signs,"


def with_powers(constraints: Passage, warn: Callable[[str], None]) -> Passage:
    """Restore the powers, and warn of each guess. A line of plain ASCII was typed, so it stays."""
    typeset = [c.text for c in constraints.clauses() if not _TEXT.sub("", c.text).isascii()]
    flattened = set(typeset) if looks_flattened("\n".join(typeset)) else set()
    lines = constraints.text.expandtabs(4).split("\n")
    for at, line in enumerate(lines):
        for clause in Passage(line, constraints.place_of(at)).clauses():
            restored = _restored(clause, clause.text in flattened, warn)
            lines[at] = line.replace(clause.text, restored, 1)
    return constraints._replace(text="\n".join(lines))


def _restored(clause: Clause, is_flattened: bool, warn: Callable[[str], None]) -> str:
    text, pieces, at = clause.text, [], 0
    for power in lost_powers(_TEXT.sub(lambda found: " " * len(found[0]), text)):
        if not (power.is_certain or is_flattened):
            continue
        end, meant = power.start + len(power.written), re.sub("[{}]", "", power.meant)
        # 230 is often meant as it stands. Too low a bound never gives an invalid input.
        if meant.startswith("2") and not re.match(" ?[-+\u2212] ?1", text[end : end + 4]):
            warn(f"{clause.place}: `{power.written}` is read as it is. {_STEP} or write {meant}.")
            continue
        warn(f"{clause.place}: `{power.written}` is read as {meant}. {_STEP} or write {meant}.")
        pieces += [text[at : power.start], meant]
        at = end
    return "".join(pieces) + text[at:]

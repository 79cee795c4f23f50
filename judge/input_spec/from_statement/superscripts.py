"""Putting back the superscripts that text loses when it is copied: `105` may have been 10^5."""

from __future__ import annotations

import re
from typing import NamedTuple

_TIMES = "\u00b7\u22c5\u00d7\u2217"
_MINUS = "\u2212"
_TYPESET = re.compile(f"[{_TIMES}{_MINUS}\u2264\u2265\u2266\u2267\u2a7d\u2a7e]")
_KEPT = re.compile("[\\^\u2070\u00b9\u00b2\u00b3\u2074-\u2079]|\\*\\*")
# A whole number: not a piece of a name, a decimal, an exponent or a number such as 1,105,000.
_NUMBER = re.compile(
    rf"(?<![\w.^])(?<![\^_]\{{)(?<![0-9],)(?:10[-{_MINUS}][1-9][0-9]?|[0-9]{{3,9}})"
    r"(?![0-9^_eE\u2070\u00b9\u00b2\u00b3\u2074-\u2079]|\.[0-9]|,[0-9]{3})"
)
_AFTER_TIMES = re.compile(rf"[0-9] ?(?:[{_TIMES}]|\\times|\\cdot) ?$")
_NEIGHBOUR = re.compile(rf" ?[-+{_MINUS}] ?[0-9](?![0-9])")  # As in 10^9+7 and 2^31-1.
# Nobody writes these exponents, or the plain number is the more usual one: 101, 1024, 250, 256.
_OF_TEN = re.compile(r"10([2-9]|1[0-9]|20|3[06]|[1-9]0{2,6})")
_OF_TWO = re.compile(r"2(1[5-9]|2[0-46-9]|3[0-2]|6[0-4])")


class LostPower(NamedTuple):
    start: int
    written: str
    meant: str
    is_certain: bool  # Then it is a power even in text that is not known to be copied.


def lost_powers(formula: str) -> list[LostPower]:
    """List the numbers that were probably powers, if the formula was copied from a browser."""
    found = []
    for number in _NUMBER.finditer(formula):
        written, start = number[0], number.start()
        has_neighbour = bool(_NEIGHBOUR.match(formula, number.end()))
        if not written.isdigit():
            found.append(LostPower(start, written, f"10^{{-{written[3:]}}}", _MINUS in written))
        elif power := _OF_TEN.fullmatch(written):
            is_factor = bool(_AFTER_TIMES.search(formula[max(start - 10, 0) : start]))
            found.append(LostPower(start, written, _power(10, power[1]), is_factor))
        elif _OF_TWO.fullmatch(written) or (has_neighbour and re.fullmatch("2[1-6].", written)):
            found.append(LostPower(start, written, _power(2, written[1:]), False))
    return found


def restored(formula: str, *, is_flattened: bool = True) -> str:
    """Write the lost powers with `^`. Unless the text is flattened, only the certain ones.

    A result that differs from the formula is a guess, which the user must be shown.
    """
    pieces, at = [], 0
    for power in lost_powers(formula):
        if is_flattened or power.is_certain:
            pieces += [formula[at : power.start], power.meant]
            at = power.start + len(power.written)
    return "".join(pieces) + formula[at:]


def looks_flattened(text: str) -> bool:
    """Tell whether text has the signs of a typeset page, and yet not one superscript."""
    return bool(_TYPESET.search(text)) and not _KEPT.search(text)


def _power(base: int, exponent: str) -> str:
    return f"{base}^{exponent}" if len(exponent) == 1 else f"{base}^{{{exponent}}}"

"""Reading an answer that is drawn in the block letters of Advent of Code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

_SMALL = """
A    B    C    E    F    G    H    I   J    K    L    O    P    R    S    U    Y     Z
.##. ###. .##. #### #### .##. #..# ### ..## #..# #... .##. ###. ###. .### #..# #...# ####
#..# #..# #..# #... #... #..# #..# .#. ...# #.#. #... #..# #..# #..# #... #..# #...# ...#
#..# ###. #... ###. ###. #... #### .#. ...# ##.. #... #..# #..# #..# #... #..# .#.#. ..#.
#### #..# #... #... #... #.## #..# .#. ...# #.#. #... #..# ###. ###. .##. #..# ..#.. .#..
#..# #..# #..# #... #... #..# #..# .#. #..# #.#. #... #..# #... #.#. ...# #..# ..#.. #...
#..# ###. .##. #### #... .### #..# ### .##. #..# #### .##. #... #..# ###. .##. ..#.. ####
"""
_LARGE = """
A      B      C      E      F      G      H      J      K      L      N      P      R
..##.. #####. .####. ###### ###### .####. #....# ...### #....# #..... #....# #####. #####.
.#..#. #....# #....# #..... #..... #....# #....# ....#. #...#. #..... ##...# #....# #....#
#....# #....# #..... #..... #..... #..... #....# ....#. #..#.. #..... ##...# #....# #....#
#....# #....# #..... #..... #..... #..... #....# ....#. #.#... #..... #.#..# #....# #....#
#....# #####. #..... #####. #####. #..... ###### ....#. ##.... #..... #.#..# #####. #####.
###### #....# #..... #..... #..... #..### #....# ....#. ##.... #..... #..#.# #..... #..#..
#....# #....# #..... #..... #..... #....# #....# ....#. #.#... #..... #..#.# #..... #...#.
#....# #....# #..... #..... #..... #....# #....# #...#. #..#.. #..... #...## #..... #...#.
#....# #....# #....# #..... #..... #...## #....# #...#. #...#. #..... #...## #..... #....#
#....# #####. .####. ###### #..... .###.# #....# .###.. #....# ###### #....# #..... #....#

X      Z
#....# ######
#....# .....#
.#..#. .....#
.#..#. ....#.
..##.. ...#..
..##.. ..#...
.#..#. .#....
.#..#. #.....
#....# #.....
#....# ######
"""
_HEIGHTS = (6, 10)
_MOST_ROWS = 40
_MOST_SIGNS = 4

Column = tuple[bool, ...]  # From the top. True is ink.


def _glyphs(table: str) -> Iterator[tuple[tuple[Column, ...], str]]:
    for block in table.strip().split("\n\n"):
        letters, *rows = map(str.split, block.split("\n"))
        for letter, *picture in zip(letters, *rows, strict=True):
            yield tuple(_columns(picture, "#")), letter


def _columns(rows: Sequence[str], ink: str) -> list[Column]:
    width = max(map(len, rows))
    return [tuple(row[at : at + 1] == ink for row in rows) for at in range(width)]


_LETTERS = dict([*_glyphs(_SMALL), *_glyphs(_LARGE)])


def letters_in(picture: str) -> str | None:
    """Give the letters that a picture spells. It is None unless every dot belongs to a letter."""
    rows = picture.rstrip().split("\n")
    signs = sorted(set("".join(rows)))
    if not min(_HEIGHTS) <= len(rows) <= _MOST_ROWS or len(signs) > _MOST_SIGNS:
        return None
    for ink in signs:
        inked = [at for at, row in enumerate(rows) if ink in row]
        drawn = rows[inked[0] : inked[-1] + 1]
        if len(drawn) in _HEIGHTS and (letters := _read_at_any_width(_columns(drawn, ink))):
            return letters
    return None


def _read_at_any_width(columns: list[Column]) -> str | None:
    """Read columns in which each dot may be drawn twice, or be followed by a space."""
    columns = columns[next(at for at, column in enumerate(columns) if any(column)) :]
    is_doubled = columns[::2][: len(columns) // 2] == columns[1::2]
    is_spaced = not any(map(any, columns[1::2]))
    return _read(columns[::2] if is_doubled or is_spaced else columns)


def _read(columns: list[Column]) -> str | None:
    letters = ""
    for is_inked, group in groupby(columns, any):
        rest = tuple(group)
        while is_inked and rest:  # A Y is so wide that it touches the next letter.
            glyph = next((letter for letter in _LETTERS if rest[: len(letter)] == letter), None)
            if glyph is None:
                return None
            letters, rest = letters + _LETTERS[glyph], rest[len(glyph) :]
    return letters

"""The bundled solutions, held against each other and against plain simulations."""

from __future__ import annotations

import io
import os
import runpy
import subprocess
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from unittest.mock import patch

import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

SOLUTIONS = Path(__file__).resolve().parents[2] / "solutions"
LIFE = ["naive", "dictionary_of_notes", "table_lookup", "bitboard"]
CYCLE_FINDERS = ["naive", "dictionary_of_notes", "table_lookup"]
EXACT = [*CYCLE_FINDERS, "hashlife"]
POTS = [*EXACT, "extrapolate"]
PART_2 = 50_000_000_000

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

LAYOUTS: dict[str, Callable[[str], str]] = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no-final-newline": lambda text: text.rstrip("\n"),
    "both": lambda text: text.rstrip("\n").replace("\n", "\r\n"),
    "blank-lines-after": lambda text: text + "\n\n",
}


# Life


class Life(NamedTuple):
    rows: list[str]
    survival: str
    birth: str
    turns: int

    def text(self) -> str:
        header = f"{len(self.rows)} {len(self.rows[0])} {self.turns}"
        return "\n".join([header, self.survival, self.birth, *self.rows, ""])

    def simulate(self) -> str:
        ys, xs = range(len(self.rows)), range(len(self.rows[0]))
        cells = {complex(x, y): self.rows[y][x] == "O" for y in ys for x in xs}
        around = [1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j]
        for _ in range(self.turns):
            counts = {z: sum(cells.get(z + dz, False) for dz in around) for z in cells}
            cells = {
                z: (self.survival if cells[z] else self.birth)[counts[z]] == "1" for z in cells
            }
        return "".join("".join(".O"[cells[complex(x, y)]] for x in xs) + "\n" for y in ys)


def words(marks: str, length: int) -> st.SearchStrategy[str]:
    return st.text(marks, min_size=length, max_size=length)


grids = st.integers(1, 9).flatmap(lambda w: st.lists(words(".O", w), min_size=1, max_size=9))
lives = st.builds(Life, grids, words("01", 9), words("01", 9), st.integers(1, 20))


def run_life(name: str, text: str) -> str:
    # In this process, since starting Python for each example would take most of the time.
    with patch("sys.stdin", io.StringIO(text)), redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(SOLUTIONS / "life" / f"{name}.py"), run_name="__main__")
    return output.getvalue()


@seeded
@given(lives)
@example(Life(["..."] * 4, "000000001", "100000000", 2))  # Birth on zero stops at the edge.
@example(Life(["OOO"] * 3, "000000001", "000000000", 1))  # Eight needs a counter's fourth bit.
@example(Life(["O..OO.O" * 10, ".OO.O.." * 10] * 12, "001100000", "000100100", 3))
def test_life_matches_simulation(life: Life) -> None:
    assert {name: run_life(name, life.text()) for name in LIFE} == dict.fromkeys(
        LIFE, life.simulate()
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("name", LIFE)
def test_life_takes_any_line_ends(name: str, layout: str) -> None:
    life = Life([".O..", "..OO", "OOO."], "001100000", "100100000", 2)
    assert run_life(name, LAYOUTS[layout](life.text())) == life.simulate()


# Pots

PATTERNS = ["".join(marks) for marks in product(".#", repeat=5)]


class Pots(NamedTuple):
    row: str
    fertile: frozenset[str]
    all_notes: bool = False

    def text(self) -> str:
        noted = PATTERNS if self.all_notes else sorted(self.fertile)
        notes = "".join(f"{p} => {'#' if p in self.fertile else '.'}\n" for p in noted)
        return f"initial state: {self.row}\n\n{notes}"

    def history(self, generations: int) -> list[str]:
        """Every generation, untrimmed: number g starts at pot -2g."""
        rows = [self.row]
        for _ in range(generations):
            wide = f"....{rows[-1]}...."
            windows = (wide[i - 5 : i] for i in range(5, len(wide) + 1))
            rows.append("".join(".#"[window in self.fertile] for window in windows))
        return rows

    def simulate(self, generations: int) -> int:
        last = self.history(generations)[-1]
        return sum(i - 2 * generations for i, mark in enumerate(last) if mark == "#")

    def settles(self) -> bool:
        shapes = [row.strip(".") for row in self.history(40)]
        return shapes[-1] in shapes[:-1] and "#" in shapes[-1]


def where(gives_plant: Callable[[str], bool]) -> frozenset[str]:
    return frozenset(filter(gives_plant, PATTERNS))


def from_number(bits: int) -> frozenset[str]:
    return frozenset(pattern for i, pattern in enumerate(PATTERNS[1:]) if bits >> i & 1)


GLIDES = Pots("..##.#", where(lambda p: p[1] == "#"))
LIMPS = Pots("#", frozenset({"..#..", ".#...", ".##.."}))  # "#", "##", then "#" one pot on.
SIERPINSKI = Pots("...#", where(lambda p: p[1] != p[3]))
CHAOS = Pots("#", where(lambda p: (p[1] == "#") != ("#" in p[2:4])))  # Wolfram's rule 30.

rows = st.text(".#", min_size=1, max_size=24)
any_notes = st.binary(min_size=4, max_size=4).map(lambda b: from_number(int.from_bytes(b, "big")))
# A row cannot widen without a birth beyond one of its ends, so these settle more often.
calm_notes = any_notes.map(lambda notes: notes - {"....#", "...#.", "...##", "#...."})
any_pots = st.builds(Pots, rows, any_notes | calm_notes, st.booleans())


@cache
def solution(name: str) -> ModuleType:
    spec = spec_from_file_location(f"pots_{name}", SOLUTIONS / "pots" / f"{name}.py")
    assert spec and spec.loader
    module = module_from_spec(spec)
    with patch("sys.dont_write_bytecode", True):  # Keeps caches out of solutions/.
        spec.loader.exec_module(module)
    return module


def sums(names: list[str], text: str, generations: int) -> dict[str, int]:
    return {name: solution(name).sum_after(text, generations) for name in names}


@seeded
@given(any_pots, st.integers(0, 90))
@example(LIMPS, 88)
@example(LIMPS, 89)
@example(Pots("##.#", where(lambda p: p[4] == "#")), 64)  # At the top speed left,
@example(Pots("#.#", where(lambda p: p[0] == "#")), 62)  # and right.
def test_pots_match_simulation(pots: Pots, generations: int) -> None:
    assert sums(POTS, pots.text(), generations) == dict.fromkeys(POTS, pots.simulate(generations))


@seeded
@given(st.builds(Pots, rows, calm_notes))
@example(LIMPS)
def test_exact_solutions_agree_on_part_2_of_rows_that_settle(pots: Pots) -> None:
    assume(pots.settles())
    answers = sums(EXACT, pots.text(), PART_2)
    assert len(set(answers.values())) == 1, answers


@pytest.mark.parametrize("name", [name for name in POTS if name != "table_lookup"])
def test_parts_are_20_and_50_billion_generations(name: str) -> None:
    assert solution(name).part1(GLIDES.text()) == GLIDES.simulate(20)
    assert solution(name).part2(GLIDES.text()) == GLIDES.simulate(0) + 3 * PART_2


def test_hashlife_solves_a_row_that_grows_for_ever() -> None:
    # Pascal's triangle mod 2: row n has 2**(ones in n) plants, symmetric about the first.
    assert solution("hashlife").part2(SIERPINSKI.text()) == 3 * 2 ** f"{PART_2:b}".count("1")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pots_take_any_line_ends(layout: str) -> None:
    assert sums(POTS, LAYOUTS[layout](LIMPS.text()), 21) == dict.fromkeys(POTS, LIMPS.simulate(21))


@pytest.mark.parametrize(
    "text",
    [
        "initial state: #.#",
        "initial state: #.#\r\n\r\n",
        "initial state: ....\n\n..#.. => #\n",
        "initial state: \n\n..#.. => #\n",
    ],
)
@pytest.mark.parametrize("generations", [20, PART_2])
def test_no_notes_or_no_plants_sum_to_zero(text: str, generations: int) -> None:
    assert sums(POTS, text, generations) == dict.fromkeys(POTS, 0)


def test_a_repeated_note_is_no_contradiction() -> None:
    text = LIMPS.text() + "..#.. => #\n"
    assert sums(POTS, text, 20) == dict.fromkeys(POTS, LIMPS.simulate(20))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("initial state: #\n\n..... => #\n", "endless plants"),
        ("initial state: .\n\n..... => #\n", "endless plants"),
        ("initial state: #\n\n.##.. => #\n.##.. => .\n", "contradict"),
        ("initial state: #\n\n.##.. => .\n..#.. => #\n.##.. => #\n", "contradict"),
        ("", "malformed initial state"),
        ("#..#\n\n..#.. => #\n", "malformed initial state"),
        ("initial state: #O#\n", "malformed initial state"),
        ("initial state: # #\n", "malformed initial state"),
        ("initial state: #\n\n..#. => #\n", "malformed note"),
        ("initial state: #\n\n..#... => #\n", "malformed note"),
        ("initial state: #\n\n..O.. => #\n", "malformed note"),
        ("initial state: #\n\n..#.. -> #\n", "malformed note"),
        ("initial state: #\n\n..#.. => ##\n", "malformed note"),
        ("initial state: #\n\n..#.. =>\n", "malformed note"),
    ],
)
@pytest.mark.parametrize("name", POTS)
def test_bad_input_is_refused_by_name(name: str, text: str, reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        solution(name).sum_after(text, 20)


@pytest.mark.parametrize("name", EXACT)
def test_past_its_budget_a_solution_gives_up(name: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(solution(name), "BUDGET", 20_000)  # The real ones take seconds to spend.
    with pytest.raises(RuntimeError, match=r"gave up.*budget of 20,000"):
        solution(name).sum_after(CHAOS.text(), PART_2)
    assert solution(name).sum_after(CHAOS.text(), 20) == CHAOS.simulate(20)


def test_the_shortcuts_arithmetic() -> None:
    assert solution("extrapolate").extrapolate(16113, 16188, PART_2) == 3750000001113


def test_the_shortcut_follows_generations_200_and_201_and_so_goes_wrong() -> None:
    at_200, at_201 = LIMPS.simulate(200), LIMPS.simulate(201)
    guess = solution("extrapolate").part2(LIMPS.text())
    assert guess == at_200 + (at_201 - at_200) * (PART_2 - 200)
    assert guess != solution("hashlife").part2(LIMPS.text())


def run_table_lookup(text: str, part: str | None) -> subprocess.CompletedProcess[str]:
    environment = {key: value for key, value in os.environ.items() if key != "JUDGE_PART"}
    if part is not None:
        environment["JUDGE_PART"] = part
    command = [sys.executable, str(SOLUTIONS / "pots" / "table_lookup.py")]
    return subprocess.run(
        command,
        input=text,
        env=environment,
        capture_output=True,
        text=True,
        timeout=30,
        check=False,
    )


@pytest.mark.parametrize(
    ("part", "generations"), [("1", [20]), ("2", [PART_2]), (None, [20, PART_2])]
)
def test_the_program_prints_the_part_asked_for(part: str | None, generations: list[int]) -> None:
    run = run_table_lookup(GLIDES.text(), part)
    assert run.returncode == 0
    assert run.stdout == "".join(f"{GLIDES.simulate(0) + 3 * n}\n" for n in generations)


@pytest.mark.parametrize(
    ("text", "part", "reason"),
    [("hello\n", "1", "malformed initial state"), (GLIDES.text(), "3", "JUDGE_PART")],
    ids=["input", "part"],
)
def test_the_program_refuses_in_one_line(text: str, part: str, reason: str) -> None:
    run = run_table_lookup(text, part)
    assert (run.returncode, run.stdout) == (1, "")
    (line,) = run.stderr.splitlines()
    assert reason in line

"""The row of pots, by Gosper's HashLife in one dimension.

The row is a binary tree in which equal blocks are one object. News travels two pots a generation,
so a block of 8k pots alone decides its middle 4k pots for the next k generations. That future is
made from the futures of blocks half the size, and each is worked out only once. The row need not
repeat as a whole: it is enough that its pieces do.
"""

from __future__ import annotations

BUDGET = 500_000  # Blocks and futures remembered.


def part1(text: str) -> int:
    return sum_after(text, 20)


def part2(text: str) -> int:
    return sum_after(text, 50_000_000_000)


def sum_after(text: str, generations: int) -> int:
    """The sum of the planted pots' numbers after so many generations."""
    row, fertile = understand(text)
    garden = Garden(fertile)
    reach = 1 << (len(row) + 2 * generations).bit_length()  # No plant gets this far from pot 0.
    start = garden.sow(row, first=-2 * reach, size=4 * reach)
    end = garden.future(start, generations)
    return end.total - reach * end.plants  # The middle half starts at pot -reach.


class Block:
    """A run of 2**k pots, with its plant count, and their sum if its first pot is number 0."""

    __slots__ = ("left", "plants", "right", "size", "total")
    left: Block  # A single pot has no halves.
    right: Block

    def __init__(self, size: int, plants: int, total: int) -> None:
        self.size, self.plants, self.total = size, plants, total


def pair(left: Block, right: Block) -> Block:
    """A new block with these halves."""
    total = left.total + right.total + left.size * right.plants
    block = Block(2 * left.size, left.plants + right.plants, total)
    block.left, block.right = left, right
    return block


def spell(block: Block) -> str:
    """A small block as text."""
    return ".#"[block.plants] if block.size == 1 else spell(block.left) + spell(block.right)


class Garden:
    """The blocks and futures met so far, under one set of notes."""

    def __init__(self, fertile: set[str]) -> None:
        self.fertile = fertile
        self.empty, self.plant = Block(1, 0, 0), Block(1, 1, 0)
        self.blocks: dict[tuple[Block, Block], Block] = {}
        self.futures: dict[tuple[Block, int], Block] = {}

    def join(self, left: Block, right: Block) -> Block:
        """The one block with these halves."""
        if len(self.blocks) + len(self.futures) > BUDGET:
            raise RuntimeError(f"gave up: over the budget of {BUDGET:,} blocks and futures")
        if (left, right) not in self.blocks:
            self.blocks[left, right] = pair(left, right)
        return self.blocks[left, right]

    def sow(self, row: str, first: int, size: int) -> Block:
        """The block of size pots from number first on, where row starts at pot 0."""
        outside = first + size <= 0 or first >= len(row)
        if size == 1:
            return self.empty if outside or row[first] == "." else self.plant
        half = size // 2
        left = self.sow(row, first, half)
        return self.join(left, left if outside else self.sow(row, first + half, half))

    def middle(self, block: Block) -> Block:
        """The middle half of a block."""
        return self.join(block.left.right, block.right.left)

    def future(self, block: Block, generations: int) -> Block:
        """The middle half of a block, after at most block.size / 8 generations."""
        if generations == 0:
            return self.middle(block)
        key = block, generations
        if key not in self.futures:
            self.futures[key] = self.step(block) if block.size == 8 else self.leap(*key)
        return self.futures[key]

    def step(self, block: Block) -> Block:
        """The middle four of eight pots, one generation later, straight from the notes."""
        pots = spell(block)
        grown = "".join("#" if pots[i : i + 5] in self.fertile else "." for i in range(4))
        return self.sow(grown, first=0, size=4)

    def leap(self, block: Block, generations: int) -> Block:
        """A future in two hops: three overlapping halves give two, and those give one."""
        hop = min(generations, block.size // 16)
        west = self.future(block.left, hop)
        centre = self.future(self.middle(block), hop)
        east = self.future(block.right, hop)
        return self.join(
            self.future(self.join(west, centre), generations - hop),
            self.future(self.join(centre, east), generations - hop),
        )


def understand(text: str) -> tuple[str, set[str]]:
    """The first row, and the fertile patterns: those that give a plant."""
    title, _, body = text.lstrip().partition("\n")
    label, row = title[:14], title[14:].strip()
    if label != "initial state:" or set(row) - {"#", "."}:
        raise ValueError(f"malformed initial state: {title.strip()!r}")
    giving: dict[str, set[str]] = {" => #": set(), " => .": set()}
    for note in map(str.strip, body.splitlines()):
        pattern, ending = note[:5], note[5:]
        if ending in giving and set(pattern) <= {"#", "."}:
            giving[ending].add(pattern)
        elif note:
            raise ValueError(f"malformed note: {note!r}")
    fertile, barren = giving.values()
    if disputed := fertile & barren:
        raise ValueError(f"the notes contradict each other on {', '.join(sorted(disputed))}")
    if "....." in fertile:
        raise ValueError("'..... => #' means endless plants, which have no sum")
    return row, fertile

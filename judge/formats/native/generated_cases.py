"""Reading `generate`, `seeds` and `size`, which make a case stand for several."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from pathlib import Path

from judge.model.generation import SEED, SEED_FILE, SIZE, GeneratedInput, GeneratorCall, Recipe
from judge.model.problem import Source
from judge.yaml_io import fields
from judge.yaml_io.fields import Record, Shape
from judge.yaml_io.nodes import Node, Scalar

KEYS = ("generate", "seeds", "size")
_DESCRIBED = "input_format"
_MOST_SEEDS = 100_000
_SEEDS = re.compile(r"([0-9]{1,20})(?: *\.\. *([0-9]{1,20}))?")
_FIELD = re.compile(r"\{[A-Za-z_]+(?::\w*)?\}")


def parse_generator(text: str, folder: Path, locate: Callable[[str], Path]) -> GeneratorCall:
    """Read a generator's file and arguments, or raise ValueError."""
    words = [text] if os.path.exists(folder / text) else shlex.split(text)
    return _call(words or [""], folder, locate)


def _call(words: Sequence[str], folder: Path, locate: Callable[[str], Path]) -> GeneratorCall:
    program, *arguments = words
    if arguments and not os.path.exists(folder / program) and shutil.which(program):
        raise ValueError(f"leave out '{program}', and start with the generator's own file")
    source, files = Source(locate(program).resolve()), {}
    for at, word in enumerate(arguments):
        if unknown := set(_FIELD.findall(word)) - {SEED, SIZE, SEED_FILE}:
            raise ValueError(f"{min(unknown)} is not one of {SEED}, {SIZE} and {SEED_FILE}")
        if word in ("<", ">", "|"):
            raise ValueError(f"no shell runs it, so leave out '{word}' and what follows it")
        if os.path.isfile(folder / word):
            if os.path.isabs(word) or ".." in Path(word).parts:
                arguments[at] = f"file-{at}{Path(word).suffix}"
            files[arguments[at]] = (folder / word).resolve()
    return GeneratorCall(source, tuple(arguments), tuple(files.items()))


def _read_generator(node: Node) -> GeneratorCall:
    folder = node.document.path.parent

    def locate(name: str) -> Path:
        return fields.existing_path(node, name)

    try:
        if isinstance(node, Scalar):
            return parse_generator(fields.text_of(node), folder, locate)
        return _call(fields.WORDS.read(node) or [""], folder, locate)
    except ValueError as error:
        raise node.error(f"{node.title}: {error}") from None


def _read_generate(node: Node) -> GeneratorCall | None:
    return None if isinstance(node, Scalar) and node.text == _DESCRIBED else _read_generator(node)


def _read_seeds(node: Node) -> list[range]:
    spans = []
    for piece in ",".join(fields.one_or_more(fields.TEXT).read(node)).split(","):
        if not (found := _SEEDS.fullmatch(piece.strip())):
            raise node.error(f"'{piece.strip()}' is not a seed", "Write 7, or 1..20, or 1, 5, 9.")
        first, last = int(found[1]), int(found[2] or found[1])
        if last < first:
            raise node.error(f"{found[0]} has no seeds", "Put the smaller number first.")
        spans.append(range(first, last + 1))
    for lower, higher in pairwise(sorted(spans, key=lambda span: span.start)):
        if higher.start in lower:
            raise node.error(f"the seed {higher.start} is given twice")
    return spans


def check_seed_total(records: Iterable[Record]) -> None:
    """Refuse too many seeds before a case is made for any of them."""
    total = 0
    for record in records:
        total += sum(span.stop - span.start for span in record.get("seeds", ()))
        if total > _MOST_SEEDS:
            cause = f"a problem may have at most {_MOST_SEEDS:,} seeds in all"
            raise record.nodes["seeds"].error(cause, "To try more inputs, use `judge stress`.")


GENERATOR = Shape(_read_generator, fields.WORDS.schema)
SHAPES = {
    "generate": Shape(_read_generate, fields.WORDS.schema).meaning(
        "A generator and its arguments, which may hold {seed} and {size}. It prints the input."
    ),
    "seeds": Shape(_read_seeds, fields.WORDS.schema).meaning("One case for each, as in 1..20."),
    "size": fields.whole_number(0, 10**12 - 1).meaning("The size of a generated input."),
}


def generated_inputs(
    record: Record, name: str, generator: GeneratorCall | None, is_described: bool
) -> dict[str, GeneratedInput]:
    """Give the inputs that a case stands for, by name. `generator` is the problem's own."""
    call, size = record.get("generate", generator), record.get("size")
    node = record.nodes.get("generate") or record.nodes["seeds"]
    if call is None and not is_described:
        hint = "Give the case `generate: FILE ARGUMENTS`, or give the problem an `input_format`."
        raise node.error("nothing here can generate this case's input", hint)
    if call and "seeds" in record and not call.takes_seed:
        cause = f"this case has `seeds`, but its generator's arguments have no {SEED}"
        raise node.error(cause, f"Add {SEED} to them. For a testlib generator, put it last.")
    if call and size is None and call.has(SIZE):
        raise node.error(f"the generator's arguments have {SIZE}, but this case has no `size`")
    if call and size is not None and not call.takes_size:
        raise node.error(f"this case has a `size`, but its generator's arguments have no {SIZE}")
    if "seeds" not in record:
        return {name: GeneratedInput(Recipe(call, 1, size))}
    seeds = chain.from_iterable(record["seeds"])
    return {f"{name}-{seed}": GeneratedInput(Recipe(call, seed, size)) for seed in seeds}

"""How many format blocks are read, fit their samples, and give a description that makes inputs.

python benchmarks/format_blocks.py FOLDER [--misses]

FOLDER has a folder for each problem, with the block in format.txt and the samples in ex_1.txt,
ex_2.txt and so on. The constraints are not known, so each variable gets the range of its samples.
"""

from __future__ import annotations

import re
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness import show

from judge.errors import JudgeError
from judge.input_spec.from_statement.fitting import fits, untyped, words_of
from judge.input_spec.from_statement.format_block import block_layouts
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.language.checking import objection
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.format_tree import write
from judge.input_spec.language.notation import Passage
from judge.input_spec.language.reading import INTEGER

STAGES = (
    "are read, and fit all their samples",
    "... and reject a sample with one more word on its first or last line",
    "... and give a description that makes valid inputs",
    "... and leave no doubt to show",
)


def is_strict(layout: Layout, samples: list[bytes]) -> bool:
    """Tell a format from one that would fit anything. A block may itself leave a length open."""
    sample, rules = samples[0].strip(), [rule.text for rule in layout.rules]
    first, _, rest = sample.partition(b"\n")
    longer = (first.rstrip() + b" 1\n" + rest, sample + b" 1")
    return not any(fits(layout.input_format, rules, [text]) for text in longer)


def makes_inputs(layout: Layout, samples: list[bytes]) -> bool:
    rules = [rule.text for rule in layout.rules]
    variables = untyped(layout.input_format).variables
    for name, words in (words_of(layout.input_format, samples) or {}).items():
        has_length = any(rule.text.startswith(f"len({name})") for rule in layout.rules)
        if all(map(INTEGER.fullmatch, words)) and not has_length:
            numbers = list(map(int, words)) or [1]
            is_named = not variables[name].slot.is_counter or re.fullmatch(r"\w+|len.*", name)
            rules += [f"{min(numbers)} <= {name} <= {max(numbers)}"] if is_named else []
        else:
            rules.append(rf"{name} matches \S+")
    try:
        description = parse_description(Passage(layout.input_format), Passage("\n".join(rules)))
    except JudgeError:
        return False
    generator = InputGenerator(description)
    made = [values for size in (3, 30, 300) if (values := generator.random(Random(size), size))]
    texts = [write(description.format_tree, values) for values in made]
    return bool(made) and not any(objection(description, text) for text in [*samples, *texts])


def main() -> None:
    folders = sorted(path.parent for path in Path(sys.argv[1]).glob("*/format.txt"))
    passed: Counter[str] = Counter()
    slowest = 0.0
    for folder in folders:
        block = (folder / "format.txt").read_text(errors="replace")
        samples = [path.read_bytes() for path in sorted(folder.glob("ex_*.txt"))]
        start = time.process_time()
        layouts = block_layouts([Sentence(block, "input", 0, is_verbatim=True)], samples)
        layout = next(layouts, None) if samples else None
        slowest = max(slowest, time.process_time() - start)
        results = [False]
        if layout:
            strict, working = is_strict(layout, samples), makes_inputs(layout, samples)
            results = [True, strict, working, not layout.unread]
        reached = [*results, False].index(False)
        passed.update(STAGES[:reached])
        if "--misses" in sys.argv and reached < len(STAGES):
            print(f"{folder.name}: not: {STAGES[reached]}")
    rows = [(stage, passed[stage], f"{passed[stage] / len(folders):.1%}") for stage in STAGES]
    show((f"Of {len(folders)} blocks", "Number", "Share"), rows)
    print(f"The slowest took {slowest:.2f} s.")


if __name__ == "__main__":
    main()

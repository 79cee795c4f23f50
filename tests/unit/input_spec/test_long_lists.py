"""Long lists are made, written, read and checked a column at a time, with the same results."""

import hashlib
import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest

from judge.errors import Place
from judge.input_spec.generate import builder
from judge.input_spec.generate.generator import InputGenerator
from judge.input_spec.generate.input_edits import mutated, mutated_text
from judge.input_spec.generate.style import ANY_SPREAD, PLAIN
from judge.input_spec.language import checking, format_tree, reading
from judge.input_spec.language.checking import objection, values_of
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.format_tree import copied, write
from judge.input_spec.language.notation import Passage

EDGES = "n m;m lines: u v"
LISTS = {
    "tree": ("n;n-1 lines: u v", "2<=n<=5e5;1<=u,v<=n;tree(u,v)"),
    "weighted tree": ("n;n-1 lines: u v w", "2<=n<=5e5;1<=u<v<=n;1<=w<=1e9;tree(u,v)"),
    "graph": (EDGES, "2<=n<=2e5;1<=m<=2e5;1<=u,v<=n;u!=v;simple(u,v);connected(u,v)"),
    "dense graph": (EDGES, "20<=n<=22;150<=m<=200;0<=u,v<n;simple(u,v)"),
    "forest": (EDGES, "2<=n<=2e5;1<=m<=2e5;1<=u,v<=n;forest(u,v)"),
    "no cycle": (EDGES, "2<=n<=2e5;1<=m<=2e5;1<=u,v<=n;acyclic(u,v);distinct(u,v)"),
    "no loop": (EDGES, "2<=n<=2e5;1<=m<=2e5;1<=u,v<=n;u!=v"),
    "huge numbers": ("n;a[n]", "1<=n<=5e5;-10^30<=a<=10^30"),
    "ranges": ("n q;q lines: l r", "1<=n,q<=2e5;1<=l<=r<=n"),
    "queries": ("n q;q lines: 1 k x | 2 l r | 3", "1<=n,q<=2e5;1<=k<=n;1<=l<r<=n+1;0<=x<=1e9"),
    "derangement": ("n;p[n]", "2<=n<=2e5;permutation(p);p[i]!=i"),
    "parents": ("n;p[n-1]", "2<=n<=2e5;1<=p<=i"),
    "rising": ("n;a[n]", "1<=n<=2e5;1<=a<=1e18;distinct(a);sorted(a)"),
    "points": ("n;n lines: x y", "1<=n<=2e5;-1e9<=x,y<=1e9;distinct(x,y)"),
    "letters": ("h w;h lines: s", '1<=h,w<=1000;s matches [.#é]{w};sum(count(s,"#"))>=1'),
    "narrow grid": ("n;a[n][3]", "1<=n<=1e5;0<=a<=n"),
    "names": ("n;n lines: s", "1<=n<=1e5;s matches [a-z]{1,10};distinct(s)"),
    "summed words": ("n;n lines: s", "1<=n<=1e5;s matches [a-z]+;sum(len(s))<=500"),
    "commands": ("n;n lines: c x % y", "1<=n<=2e5;c in {add, del};x in {1,2,5};y matches a[bc]+"),
    "counted words": ("n;n lines:;  k;  s", "99<=n<=1e5;1<=k<=9;s matches [01]{k}"),
    "exact sum": ("n;a[n]", "1<=n<=2e5;0<=a<=1e9;sum(a)=1e9"),
    "pairs": ("n;n lines: a b", "1<=n<=2e5;1<=a<1e9;1<=b<=1e9;a+b<=1e9"),
    "apart": ("n;n lines: l r", "1<=n<=2e5;1<=l<=r<=1e9;r[i]<l[i+1]"),
    "decimals": ("n;n lines: x y", "1<=n<=1e5;0<=x<y<=0.0001;x, y has 9 decimals"),
    "own counts": ("n;n lines: k a[k]", "99<=n<=1e5;0<=k<=5;1<=a<=n+k"),
    "neighbours": ("n;a[n]", "1<=n<=2e5;1<=a<=9;a[i]!=a[i+1]"),
    "side by side": ("n;a[n];b[n]", "1<=n<=2e5;1<=a<=b<=1e9"),
    "until the end": ("lines until end: x y", "1<=x<=9;x=1 or 0<=y<=5;0<=y<=6"),
}


def described(name):
    texts = (text.replace(";", "\n") for text in LISTS[name])
    return parse_description(*map(Passage, texts, [Place(Path("a.yaml"), 1)] * 2))


@contextmanager
def one_by_one():
    with pytest.MonkeyPatch.context() as patch:
        for module in (checking, format_tree, reading):
            patch.setattr(module, "MANY", sys.maxsize)
        patch.setattr(checking, "_FEW_ITEMS", sys.maxsize)
        yield


@pytest.mark.parametrize("name", LISTS)
def test_a_long_list_fits_and_is_written_and_read_as_one_by_one(name):
    description, random = described(name), Random(1)
    generator = InputGenerator(description)
    for spreads in (PLAIN, ANY_SPREAD, ANY_SPREAD, ANY_SPREAD):
        values = generator.random(random, 120, True, spreads)
        before = copied(values)
        for own in filter(None, (values, mutated(generator, values, random))):
            text = write(description.format_tree, own)
            assert values_of(description, text) == own
            with one_by_one():
                assert write(description.format_tree, own) == text
                assert values_of(description, text) == own
        assert values == before


@pytest.mark.parametrize("name", LISTS)
def test_a_damaged_list_gets_the_same_objection_as_one_by_one(name):
    description, random = described(name), Random(2)
    text = write(
        description.format_tree, InputGenerator(description).random(random, 60, True, PLAIN)
    )
    damaged = [mutated_text(text, [text], random, False) for _ in range(12)]
    for odd in (b"  ", b"\t", b"\n", b" 0", b" -0 ", b",", b" +", b"\xc2\xa0", b"\x0b", b"\r"):
        start, _, end = text[:-9].rpartition(random.choice((b" ", b"\n")))
        damaged.append(start + odd + end + text[-9:])
    found = [objection(description, own) for own in damaged]
    with one_by_one():
        assert found == [objection(description, own) for own in damaged]
    assert any(found)


@pytest.mark.parametrize("name", sorted(LISTS.keys() - {"letters", "neighbours"}))
def test_few_values_of_a_long_list_are_drawn_one_by_one(name, monkeypatch):
    draws, draw = [], builder.draw
    monkeypatch.setattr(builder, "draw", lambda *given: draws.append(0) or draw(*given))
    generator = InputGenerator(described(name))
    values = generator.random(Random(3), 400, True, PLAIN)
    assert generator.attempt(generator.style(Random(3), 400), values) == values
    assert len(draws) < 60


def test_long_lists_of_ranges_keep_their_variety():
    generator, random, seen = InputGenerator(described("ranges")), Random(1), set()
    for _ in range(120):
        values = generator.random(random, 200, True)
        rows = next(own for own in values.values() if isinstance(own, list))
        lengths = [row["r"] - row["l"] + 1 for row in rows]
        shapes = {
            "short": max(lengths) <= 6,
            "long": min(lengths) > values["n"] * 0.8,
            "mixed": len(set(lengths)) > 60,
            "sorted": (starts := [row["l"] for row in rows]) == sorted(starts) != starts[::-1],
        }
        seen |= {shape for shape, has_it in shapes.items() if has_it and len(rows) == 200}
    assert seen == {"short", "long", "mixed", "sorted"}


def test_the_seed_of_a_generated_case_keeps_its_input():
    """The answer to such a case may be recorded."""
    digest = hashlib.sha256()
    for description in map(described, ("tree", "graph", "no cycle", "queries", "rising", "names")):
        generator = InputGenerator(description, in_bulk=False)
        for seed in range(12):
            values = generator.random(Random(seed), 99, seed < 8, PLAIN if seed < 4 else ANY_SPREAD)
            digest.update(write(description.format_tree, values))
    assert digest.hexdigest()[:16] == "9be0a26ab6e8a341"

"""A Rust source's modules, and its Cargo package."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge.programs.manifest import HelperSearch, Manifest, Project, reached_from, real_path
from judge.programs.scan import scan
from judge.programs.scan.cargo import (
    AOC_SOLVER,
    CARGO_TOML,
    Target,
    library_of,
    package_of,
    path_dependencies,
    target_of,
    workspace_of,
)

_SETTINGS = (
    *(CARGO_TOML, "Cargo.lock", ".cargo/config.toml", ".cargo/config"),
    *("rust-toolchain.toml", "rust-toolchain", "build.rs"),
)
_MODULE = re.compile(r"^[ \t]*(?:pub(?:\(\w+\))? +)?mod +(\w+) *;", re.MULTILINE)
_AOC_EXAMPLE = "judged_{}"
_AOC_MAIN = """\
extern crate aoc_runner;
extern crate {library};
use {library}::*;

fn main() {{
    let mut text = String::new();
    std::io::Read::read_to_string(&mut std::io::stdin(), &mut text).unwrap();
    let input = aoc_runner::ArcStr::from(&text);
{calls}}}
"""
_AOC_CALL = """\
    let answer = Factory::{function}(input.clone()).unwrap().try_run().unwrap().to_string();
    let gap = if answer.trim_end().contains('\\n') {{ '\\n' }} else {{ ' ' }};
    println!("Part {part}:{{}}{{}}", gap, answer);
"""


def with_crate(manifest: Manifest, search: HelperSearch) -> Manifest:
    main = real_path(manifest.entry)
    package, target = package_of(main), target_of(main)
    if package is None or not (
        target or (search.repository and scan(main).has(AOC_SOLVER.pattern))
    ):
        return replace(manifest, helpers=tuple(reached_from([main], _modules_of)[1:]))
    generated: tuple[tuple[Path, str], ...] = ()
    if target is None:
        name = _AOC_EXAMPLE.format(re.sub(r"\W", "_", main.stem + main.parent.name))
        target = Target("example", name)
        generated = ((package / f"examples/{name}.rs", _aoc_main(main, package)),)
    packages = reached_from([package], path_dependencies)
    roots = reached_from([workspace_of(package), *packages], path_dependencies)
    above = dict.fromkeys([*roots, *package.parents[:-1]])
    features = ("--features", ",".join(target.features)) if target.features else ()
    project = Project(
        package,
        tuple(roots),
        target=(f"--{target.kind}", target.name, *features),
        settings=tuple(folder / name for folder in above for name in _SETTINGS),
        made=f"release/{'examples/' if target.kind == 'example' else ''}{target.name}",
        generated=generated,
    )
    libraries = [path for used in packages if os.path.isfile(path := used / "src/lib.rs")]
    sources = reached_from([main, *search.also, *libraries], _modules_of)
    return replace(manifest, entry=main, sources=tuple(sources), project=project)


def _modules_of(file: Path) -> Iterator[Path]:
    for name in _MODULE.findall(scan(file).code):
        for folder in (file.parent, file.with_suffix("")):
            paths = (f"{folder}/{name}.rs", f"{folder}/{name}/mod.rs")
            yield from map(Path, filter(os.path.isfile, paths))


def _aoc_main(source: Path, package: Path) -> str:
    """Write a program that prints the answer of the first solver of each part."""
    functions: dict[str, str] = {}
    for day, part, name in AOC_SOLVER.findall(scan(source).code):
        function = f"day{int(day[3:])}_part{part}{'_' if name else ''}{name.lower()}"
        functions[part] = functions.get(part, function) if name else function
    calls = (_AOC_CALL.format(function=name, part=part) for part, name in sorted(functions.items()))
    return _AOC_MAIN.format(library=library_of(package), calls="".join(calls))

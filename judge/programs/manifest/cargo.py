"""The Cargo package that a Rust source belongs to, and which of its programs the source is."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from judge.programs.language import Project, SourceFiles
from judge.programs.manifest.following import reached_from
from judge.programs.repository import Repository
from judge.sandbox.host import ask

MANIFEST = "Cargo.toml"
_SETTINGS = (
    *(MANIFEST, "Cargo.lock", ".cargo/config.toml", ".cargo/config"),
    *("rust-toolchain.toml", "rust-toolchain", "build.rs"),
)
_PROGRAM_FOLDERS = {"bin": "src/bin", "example": "examples"}
_MODULE = re.compile(r"^\s*(?:pub(?:\(\w+\))? +)?mod +(\w+) *;", re.MULTILINE)
# cargo-aoc marks the functions that solve a day, and writes their `main` itself.
_AOC_SOLVER = re.compile(r"^\s*#\[aoc\(\s*(day\d+)\s*,\s*part(\d)\s*(?:,\s*(\w+)\s*)?\)", re.M)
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


class Target(NamedTuple):
    kind: str  # bin or example.
    name: str
    features: tuple[str, ...] = ()


def implied_root(layout: SourceFiles) -> Path | None:
    package = _package_of(layout.main)
    return package if package and layout.main in _targets(package, Repository(package)) else None


def default_program(package: Path) -> Path | None:
    """Find the source of the program that `cargo run` would start in this folder."""
    repository = Repository(package := package.resolve())
    programs = {
        path: one for path, one in _targets(package, repository).items() if one.kind == "bin"
    }
    wanted = _table(_manifest(package, repository), "package").get("default-run")
    named = [path for path, one in programs.items() if one.name == wanted]
    chosen = named or [path for path in programs if path.name == "main.rs"] or list(programs)
    return chosen[0] if len(chosen) == 1 else None


def is_program(file: Path, repository: Repository) -> bool:
    """Whether Cargo, or cargo-aoc, makes a program of this source."""
    package = _package_of(file)
    is_target = package is not None and file in _targets(package, repository)
    return is_target or (package is not None and bool(_AOC_SOLVER.search(repository.text(file))))


def with_package(
    layout: SourceFiles, also: tuple[Path, ...], repository: Repository
) -> SourceFiles:
    main = layout.main
    if (package := _package_of(main)) is None or not is_program(main, repository):
        modules = reached_from([main], lambda file: _modules_of(file, repository))
        return replace(layout, helpers=tuple(modules[1:]))
    generated: tuple[tuple[Path, str], ...] = ()
    if (target := _targets(package, repository).get(main)) is None:
        target = Target(
            "example", _AOC_EXAMPLE.format(re.sub(r"\W", "_", main.stem + main.parent.name))
        )
        generated = (
            (package / f"examples/{target.name}.rs", _aoc_main(main, package, repository)),
        )
    workspace = next(
        (up for up in (package, *package.parents) if "workspace" in _manifest(up, repository)),
        package,
    )
    packages = reached_from([package], lambda one: _path_dependencies(one, repository))
    roots = reached_from([workspace, *packages], lambda one: _path_dependencies(one, repository))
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
    libraries = [path for one in packages if os.path.isfile(path := one / "src/lib.rs")]
    sources = reached_from([main, *also, *libraries], lambda file: _modules_of(file, repository))
    return replace(layout, files=tuple(sources), project=project)


def _package_of(file: Path) -> Path | None:
    return next((up for up in file.parents if os.path.isfile(f"{up}/{MANIFEST}")), None)


def _manifest(folder: Path, repository: Repository) -> dict[str, Any]:
    return _parsed(folder, repository.text(folder / MANIFEST))


@lru_cache(maxsize=64)
def _parsed(folder: Path, text: str) -> dict[str, Any]:
    """Cargo takes a newer TOML than Python. It is slower, so it is asked only then."""
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:
        return _as_cargo_reads(folder)


def _as_cargo_reads(folder: Path) -> dict[str, Any]:
    """Make the parts of a manifest that the judge needs from `cargo metadata`."""
    question = ("cargo", "metadata", "--no-deps", "--offline", "--format-version=1")
    # From the root, because settings in the project's folder could make Cargo run a program.
    reply = ask((*question, f"--manifest-path={folder / MANIFEST}"), Path("/"))
    if not reply.ok:  # The build will say what is wrong.
        return {"package": {}}
    metadata = json.loads(reply.stdout)
    manifest: dict[str, Any] = (
        {"workspace": {}} if metadata["workspace_root"] == str(folder) else {}
    )
    for package in metadata["packages"]:
        is_own = package["manifest_path"] == str(folder / MANIFEST)
        if is_own or "workspace" in manifest:
            paths = {used["path"]: used for used in package["dependencies"] if "path" in used}
            manifest.setdefault("dependencies", {}).update(paths)
        if is_own:
            manifest["package"] = {"name": package["name"], "default-run": package["default_run"]}
            for target in package["targets"]:
                if (kind := target["kind"][0]) in _PROGRAM_FOLDERS:
                    manifest.setdefault(kind, []).append({**target, "path": target["src_path"]})
                elif kind.endswith("lib"):
                    manifest["lib"] = target
    return manifest


def _table(holder: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := holder.get(key), dict) else {}


@lru_cache(maxsize=64)
def _targets(package: Path, repository: Repository) -> dict[Path, Target]:
    """Find a package's programs, by the source that starts each."""
    manifest = _manifest(package, repository)
    if "package" not in manifest:
        return {}
    own_name = str(_table(manifest, "package").get("name", package.name))
    targets = {package / "src/main.rs": Target("bin", own_name)}
    for kind, name in _PROGRAM_FOLDERS.items():
        folder = package / name
        targets |= {file: Target(kind, file.stem) for file in folder.glob("*.rs")}
        targets |= {file: Target(kind, file.parent.name) for file in folder.glob("*/main.rs")}
        entries = manifest.get(kind)
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and "name" in entry:
                features = tuple(map(str, entry.get("required-features", ())))
                target = Target(kind, str(entry["name"]), features)
                usual = (path for path, one in targets.items() if one[:2] == target[:2])
                path = package / str(entry.get("path") or next(usual, "src/main.rs"))
                targets[Path(os.path.normpath(path))] = target
    return {path: target for path, target in targets.items() if os.path.isfile(path)}


def _path_dependencies(folder: Path, repository: Repository) -> Iterator[Path]:
    def paths_in(table: dict[str, Any]) -> Iterator[str]:
        for key, value in table.items():
            if isinstance(value, dict):
                yield from paths_in(value)
            elif key == "path" and isinstance(value, str):
                yield value

    paths = (
        Path(os.path.normpath(folder / name)) for name in paths_in(_manifest(folder, repository))
    )
    return (path for path in paths if os.path.isfile(path / MANIFEST))


def _modules_of(file: Path, repository: Repository) -> Iterator[Path]:
    for name in _MODULE.findall(repository.text(file)):
        for folder in (file.parent, file.with_suffix("")):
            paths = (f"{folder}/{name}.rs", f"{folder}/{name}/mod.rs")
            yield from map(Path, filter(os.path.isfile, paths))


def _aoc_main(source: Path, package: Path, repository: Repository) -> str:
    """Write a program that prints the answer of the first solver of each part."""
    manifest = _manifest(package, repository)
    library = _table(manifest, "lib").get("name") or _table(manifest, "package").get("name")
    functions: dict[str, str] = {}
    for day, part, name in _AOC_SOLVER.findall(repository.text(source)):
        function = f"day{int(day[3:])}_part{part}{'_' if name else ''}{name.lower()}"
        functions[part] = functions.get(part, function) if name else function
    calls = (_AOC_CALL.format(function=name, part=part) for part, name in sorted(functions.items()))
    return _AOC_MAIN.format(library=str(library).replace("-", "_"), calls="".join(calls))

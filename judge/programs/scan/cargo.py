"""What Cargo.toml says: a package's programs, its library, and the packages that it uses."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from judge.files import file_mark
from judge.sandbox.host import ask

CARGO_TOML = "Cargo.toml"
# cargo-aoc marks the functions that solve a day, and writes their `main` itself.
AOC_SOLVER = re.compile(r"^\s*#\[aoc\(\s*(day\d+)\s*,\s*part(\d)\s*(?:,\s*(\w+)\s*)?\)", re.M)
_PROGRAM_FOLDERS = {"bin": "src/bin", "example": "examples"}


class Target(NamedTuple):
    kind: str  # bin or example.
    name: str
    features: tuple[str, ...] = ()


def package_of(file: Path) -> Path | None:
    return next((up for up in file.parents if os.path.isfile(f"{up}/{CARGO_TOML}")), None)


def workspace_of(package: Path) -> Path:
    return next((up for up in (package, *package.parents) if "workspace" in _read(up)), package)


def library_of(package: Path) -> str:
    name = _section(package, "lib").get("name") or _section(package, "package").get("name")
    return str(name).replace("-", "_")


def is_program(file: Path, code: str) -> bool:
    """Whether Cargo, or cargo-aoc, makes a program of this source."""
    return bool(target_of(file) or (AOC_SOLVER.search(code) and package_of(file)))


def target_of(file: Path) -> Target | None:
    """Find the program that this source starts."""
    if (package := package_of(file)) is None or "package" not in _read(package):
        return None
    if declared := _declared_targets(package, file_mark(package / CARGO_TOML)).get(file):
        return declared
    if file == package / "src/main.rs":
        return Target("bin", str(_section(package, "package").get("name", package.name)))
    start = file.parent if file.name == "main.rs" else file.with_suffix("")
    for kind, folder in _PROGRAM_FOLDERS.items():
        if package / folder in (file.parent, start.parent):
            return Target(kind, file.stem if file.parent == package / folder else start.name)
    return None


def default_program(package: Path) -> Path | None:
    """Find the source of the program that `cargo run` would start in this folder."""
    package = package.resolve()
    files = {*_declared_targets(package, file_mark(package / CARGO_TOML)), package / "src/main.rs"}
    files.update(package.glob("src/bin/*.rs"), package.glob("src/bin/*/main.rs"))
    targets = {file: target_of(file) for file in files if file.is_file()}
    names = {file: found.name for file, found in targets.items() if found and found.kind == "bin"}
    wanted = _section(package, "package").get("default-run")
    named = [file for file, name in names.items() if name == wanted]
    chosen = named or [file for file in names if file.name == "main.rs"] or list(names)
    return chosen[0] if len(chosen) == 1 else None


def path_dependencies(package: Path) -> Iterator[Path]:
    def paths_in(table: dict[str, Any]) -> Iterator[str]:
        for key, value in table.items():
            if isinstance(value, dict):
                yield from paths_in(value)
            elif key == "path" and isinstance(value, str):
                yield value

    paths = (Path(os.path.normpath(package / name)) for name in paths_in(_read(package)))
    return (path for path in paths if os.path.isfile(path / CARGO_TOML))


@lru_cache(maxsize=64)
def _declared_targets(package: Path, mark: str) -> dict[Path, Target]:
    targets = {}
    for kind, folder in _PROGRAM_FOLDERS.items():
        entries = _read(package).get(kind)
        for entry in entries if isinstance(entries, list) else ():
            if isinstance(entry, dict) and (name := str(entry.get("name", ""))):
                usual = (package / folder / end for end in (f"{name}.rs", f"{name}/main.rs"))
                path = entry.get("path") or next(filter(os.path.isfile, usual), "src/main.rs")
                features = tuple(map(str, entry.get("required-features", ())))
                targets[Path(os.path.normpath(package / str(path)))] = Target(kind, name, features)
    return targets


def _section(package: Path, key: str) -> dict[str, Any]:
    return found if isinstance(found := _read(package).get(key), dict) else {}


def _read(folder: Path) -> dict[str, Any]:
    return _parsed(folder, file_mark(folder / CARGO_TOML))


@lru_cache(maxsize=256)
def _parsed(folder: Path, mark: str) -> dict[str, Any]:
    """Cargo is slow to start and need not be installed, so it is asked only about newer TOML."""
    file = folder / CARGO_TOML
    try:
        return tomllib.loads(file.read_text("utf-8-sig", "replace")) if file.is_file() else {}
    except tomllib.TOMLDecodeError:
        return _as_cargo_reads(folder)
    except OSError:
        return {}


def _as_cargo_reads(folder: Path) -> dict[str, Any]:
    """Make the parts of Cargo.toml that the judge needs from `cargo metadata`."""
    question = ("cargo", "metadata", "--no-deps", "--offline", "--format-version=1")
    # From the root, because settings in the project's folder could make Cargo run a program.
    reply = ask((*question, f"--manifest-path={folder / CARGO_TOML}"), Path("/"))
    if not reply.ok:  # The build will say what is wrong.
        return {"package": {}}
    metadata = json.loads(reply.stdout)
    table: dict[str, Any] = {"workspace": {}} if metadata["workspace_root"] == str(folder) else {}
    for package in metadata["packages"]:
        is_own = package["manifest_path"] == str(folder / CARGO_TOML)
        if is_own or "workspace" in table:
            paths = {used["path"]: used for used in package["dependencies"] if "path" in used}
            table.setdefault("dependencies", {}).update(paths)
        if is_own:
            table["package"] = {"name": package["name"], "default-run": package["default_run"]}
            for target in package["targets"]:
                if (kind := target["kind"][0]) in _PROGRAM_FOLDERS:
                    table.setdefault(kind, []).append({**target, "path": target["src_path"]})
                elif kind.endswith("lib"):
                    table["lib"] = target
    return table

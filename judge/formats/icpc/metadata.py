"""Reading a package's problem.yaml, and the settings that DOMjudge and BAPCtools keep beside it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from judge.errors import JudgeError, Place
from judge.formats.icpc.folder import Package
from judge.model.limits import TOOL_LIMITS, Limits
from judge.units import KB, MB, parse_seconds
from judge.yaml_io import fields
from judge.yaml_io.fields import NUMBER, TEXT, WORDS, Record, Shape
from judge.yaml_io.nodes import Mapping, Node
from judge.yaml_io.tree import read_text

_VERSIONS = (
    "legacy",
    "legacy-icpc",
    "draft",
    "2023-07-draft",
    "2023-07",
    "2025-09-draft",
    "2025-09",
)
_TYPES = {"pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"}
_DESCRIPTIVE = (
    *("uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("embargo_until", "keywords", "allow_file_writing", "ans_is_output"),
)
# A package may ask for at least this much. These are the amounts that the judge gives.
_FILES = {
    ".timelimit": re.compile(r"^\s*(\S.*?)\s*$", re.MULTILINE),
    "domjudge-problem.ini": re.compile(
        r"""^[ \t]*timelimit[ \t]*=[ \t]*['"]?([^'";#\n]*)""", re.MULTILINE
    ),
}
_SPECIAL = re.compile(r"""^[ \t]*(special_\w+)[ \t]*=[ \t'"]*[^\s'";#]""", re.MULTILINE)
_GUARANTEES = {
    "compilation_time": TOOL_LIMITS.time,
    "compilation_memory": TOOL_LIMITS.memory / MB,
    "validation_memory": TOOL_LIMITS.memory / MB,
    "validation_output": TOOL_LIMITS.output / MB,
}
NODE = Shape(lambda node: node)


@dataclass(frozen=True)
class Metadata:
    title: str
    scoring: bool
    interactive: bool
    passes: int
    custom_validator: bool | None  # None where the files decide.
    names_validation: bool  # It has the legacy key `validation`.
    validator_flags: tuple[str, ...]
    minimises: bool
    languages: tuple[str, ...]
    code_bytes: float | None
    limits: Limits
    explicit_limit: bool
    strict_margins: bool
    accepted_factor: float
    too_slow_factor: float
    resolution: float
    validation_seconds: float


def _positive(node: Node) -> float:
    if (number := NUMBER.read(node)) <= 0:
        raise node.error(f"{node.title} must be above zero")
    return float(number)


def _title(node: Node) -> str:
    names = (
        fields.by_name(TEXT).read(node) if isinstance(node, Mapping) else {"en": TEXT.read(node)}
    )
    return str(names.get("en") or next(iter(names.values()), ""))


def _constants(node: Node) -> dict[str, str]:
    constants: dict[str, str] = {}
    for name, inner in fields.entries_of(node).items():
        variants = (
            fields.by_name(TEXT).read(inner)
            if isinstance(inner, Mapping)
            else {"value": TEXT.read(inner)}
        )
        constants |= {
            f"{name}.{key}".removesuffix(".value"): text for key, text in variants.items()
        }
    return constants


def read_metadata(package: Package) -> Metadata:
    """Read problem.yaml, and set the package's format and constants."""
    root = package.tree(package.root / "problem.yaml")
    version = fields.entries_of(root).get("problem_format_version") if root else None
    package.legacy = not version or fields.choice(*_VERSIONS).read(version).startswith("legacy")
    shapes = {
        "problem_format_version": TEXT,
        "name": Shape(_title),
        "type": WORDS,
        "limits": NODE,
        "languages": WORDS,
    }
    if package.legacy:
        shapes |= {"validation": WORDS, "validator_flags": WORDS, "grading": NODE, "scoring": NODE}
    else:
        shapes["constants"] = Shape(_constants)
    settings = package.settings(root, shapes, _DESCRIPTIVE)
    package.constants = settings.get("constants", {})
    types = _types(settings)
    limits = _limits(package, settings.get("limits"))
    objective = {"objective": fields.choice("min", "max")}
    grading = package.settings(
        settings.get("grading") or settings.get("scoring"), objective, ["show_test_data_groups"]
    )
    resolution, time = limits.get("time_resolution", 1.0), limits.get("time_limit")
    if time and not package.legacy and abs(time / resolution - round(time / resolution)) > 1e-6:
        package.warn(limits.nodes["time_limit"].place, "it is not a multiple of time_resolution")
    if "score" in types and "scoring" not in types:
        what = "the output validator's scores are not used"
        package.doubt(settings.nodes["validation"].place, what, "Add `type: scoring`.")
    _note_special_programs(package)
    strict_margins = not package.legacy
    if not time and (time := _time_limit_beside(package)):
        strict_margins = False  # The format's rules for margins are about its own limit.
    return Metadata(
        title=" ".join(settings.get("name", "").split()),
        scoring="scoring" in types,
        interactive="interactive" in types,
        passes=int(limits.get("validation_passes", 2)) if "multi-pass" in types else 1,
        custom_validator="custom" in types if package.legacy else None,
        names_validation="validation" in settings,
        validator_flags=settings.get("validator_flags", ()),
        minimises=grading.get("objective") == "min",
        languages=settings.get("languages", ("all",)),
        code_bytes=limits["code"] * KB if "code" in limits else None,
        limits=Limits(
            time or Limits().time,
            int(limits.get("memory", 2048) * MB),
            int(limits.get("output", 8) * MB),
        ),
        explicit_limit=bool(time),
        strict_margins=strict_margins,
        accepted_factor=limits.get("time_multiplier", 5)
        if package.legacy
        else limits.get("ac_to_time_limit", 2),
        too_slow_factor=limits.get("time_safety_margin", 2)
        if package.legacy
        else limits.get("time_limit_to_tle", 1.5),
        resolution=resolution,
        validation_seconds=limits.get("validation_time", 60),
    )


def _types(settings: Record) -> set[str]:
    """Read the problem's types. The legacy format gives some of them under `validation`."""
    for key, known in (
        ("type", _TYPES),
        ("validation", {"default", "custom", "interactive", "score"}),
    ):
        if strange := set(settings.get(key, ())) - known:
            raise settings.nodes[key].error(
                f"'{min(strange)}' is not one of {', '.join(sorted(known))}"
            )
    types = {*settings.get("type", ()), *settings.get("validation", ())}
    if "submit-answer" in types:
        raise settings.nodes["type"].error("submit-answer problems are not supported")
    if {"pass-fail", "scoring"} <= types:
        raise settings.nodes["type"].error("a problem is pass-fail or scoring, not both")
    return types


def _limits(package: Package, node: Node | None) -> Record:
    keys = ["memory", "output", "time_limit", "validation_time", "code", *_GUARANTEES]
    keys += (
        ["time_multiplier", "time_safety_margin"]
        if package.legacy
        else ["time_resolution", "validation_passes"]
    )
    shapes = dict.fromkeys(keys, Shape(_positive)) | (
        {} if package.legacy else {"time_multipliers": NODE}
    )
    limits = package.settings(node, shapes)
    factors = dict.fromkeys(("ac_to_time_limit", "time_limit_to_tle"), Shape(_positive))
    limits.update(package.settings(limits.get("time_multipliers"), factors))
    for key, given in _GUARANTEES.items():
        if limits.get(key, 0) > given:
            package.unsupported(
                limits.nodes[key].place, f"a '{key}' above {given:g} is not supported"
            )
    return limits


def _note_special_programs(package: Package) -> None:
    """DOMjudge's own keys name programs that only its server has."""
    path = package.root / "domjudge-problem.ini"
    for key in _SPECIAL.findall(read_text(package.inside(path)) if path.is_file() else ""):
        package.unsupported(path, f"'{key}' is not supported")


def _time_limit_beside(package: Package) -> float | None:
    """The limit in `.timelimit`, or else the one in `domjudge-problem.ini`."""
    for name, pattern in _FILES.items():
        path = package.root / name
        text = read_text(package.inside(path)) if path.is_file() else ""
        if found := pattern.search(text):
            try:
                return parse_seconds(found[1])
            except ValueError as error:
                line = text.count("\n", 0, found.start(1)) + 1
                raise JudgeError(str(error), Place(path, line)) from None
    return None

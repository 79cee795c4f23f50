"""Translating a Checktestdata validator into a description, as far as that can be done."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from checktestdata import tokenizer

from judge.errors import JudgeError
from judge.input_spec.language.checking import values_of
from judge.input_spec.language.constraint_parser import parse_description
from judge.input_spec.language.description import Description
from judge.input_spec.language.notation import RESERVED, Passage

_SPELLINGS = {"==": "=", "||": "or", "&&": "and", "STRLEN": "len", "UNIQUE": "distinct"}
_BLOCKS = ("REP", "REPI", "WHILE", "WHILEI", "IF")
_VALUES = ("INT", "FLOAT", "FLOATP", "REGEX", "STRING")
_MOST_LISTED = 30


class _Untranslatable(Exception):
    pass


@dataclass
class _Command:
    name: str
    arguments: list[list[str]] = field(default_factory=list)
    body: list[_Command] = field(default_factory=list)

    def has(self, *names: str) -> bool:
        return self.name in names or any(inner.has(*names) for inner in self.body)


def translated(source: bytes, samples: Sequence[bytes]) -> Description | None:
    """Give a description that fits the samples. It may allow more than the validator does."""
    translator = _Translator()
    try:
        stream, tokens = tokenizer.tokenize(source), []
        while not stream.empty():
            tokens.append(stream.pop().text())
        input_format = "".join(f"{line}\n" for line in translator.lines(_commands(tokens)))
    except (_Untranslatable, IndexError, ValueError, tokenizer.UnknownTokenException):
        return None

    def fitting(constraints: Sequence[str]) -> Description | None:
        text = "".join(f"{line}\n" for line in constraints)
        try:
            description = parse_description(Passage(input_format), Passage(text))
        except JudgeError:
            return None
        return (
            description
            if all(values_of(description, sample) is not None for sample in samples)
            else None
        )

    kept = translator.kinds
    for assertion in translator.assertions:
        kept = [*kept, assertion] if fitting([*kept, assertion]) else kept
    return fitting(kept)


def _commands(tokens: list[str]) -> list[_Command]:
    commands = []
    while tokens and (name := tokens.pop(0)) != "END":
        commands.append(command := _Command(name))
        depth = 0
        while tokens[:1] == ["("] or depth:
            token = tokens.pop(0)
            depth -= token in ")]"
            if (token == "(" and not depth) or (token == "," and depth == 1):
                command.arguments.append([])
            elif depth:
                command.arguments[-1].append(token)
            depth += token in "(["
        if name in _BLOCKS:
            command.body = _commands(tokens)
    return commands


class _Translator:
    def __init__(self) -> None:
        self.kinds: list[str] = []
        self.assertions: list[str] = []  # Each is kept only if the samples agree with it.
        self._names: dict[str, str] = {}  # The validator may use one name for several variables.
        self._taken = set(RESERVED)

    def lines(self, commands: Sequence[_Command]) -> Iterator[str]:
        line: list[_Command] = []
        has_ended = False  # The last line of a repeat with the separator NEWLINE is still open.
        for command in commands:
            if command.name == "NEWLINE":
                if not has_ended:
                    yield " ".join(self._words(line)) or '""'
                line, has_ended = [], False
            elif command.name in _BLOCKS and (
                command.has("NEWLINE") or ["NEWLINE"] in command.arguments
            ):
                list(self._words(line, are_allowed=False))
                line, has_ended = [], ["NEWLINE"] in command.arguments
                yield self._header(command)
                body = [*command.body, _Command("NEWLINE")] if has_ended else command.body
                yield from (f"  {line}" for line in self.lines(body))
            else:
                line.append(command)
        list(self._words(line, are_allowed=False))

    def _header(self, command: _Command) -> str:
        if command.name.startswith("REP"):
            return f"{self._count(command)} lines:"
        if command.name.startswith("WHILE") and ["!", "ISEOF"] in command.arguments:
            return "lines until end:"
        raise _Untranslatable

    def _count(self, repeat: _Command) -> str:
        return self._expression(repeat.arguments[repeat.name == "REPI"])

    def _words(self, commands: Sequence[_Command], are_allowed: bool = True) -> Iterator[str]:
        pieces: list[_Command] = []
        for command in [*commands, _Command("SPACE")]:
            is_array = command.name.startswith("REP") and (
                ["SPACE"] in command.arguments or any(map(_is_spaced, command.body))
            )
            if command.has(*_VALUES) and not is_array:
                pieces.append(command)
                continue
            if pieces and not are_allowed:
                raise _Untranslatable
            if pieces and (is_array or command.name != "SET"):
                yield self._word(pieces)
                pieces = []
            if is_array:
                items = [inner for inner in command.body if inner.has(*_VALUES)]
                if sum(map(_is_spaced, command.body)) + (["SPACE"] in command.arguments) > 1:
                    raise _Untranslatable
                yield f"{self._word(items, is_item=True)}[{self._count(command)}]"
            self._note_assertions(command)

    def _note_assertions(self, command: _Command) -> None:
        if command.name == "ASSERT":
            self.assertions += self._expression(command.arguments[0]).split(" and ")
        for inner in command.body:
            self._note_assertions(inner)

    def _word(self, pieces: Sequence[_Command], is_item: bool = False) -> str:
        first, arguments = pieces[0], pieces[0].arguments
        if len(pieces) > 1 or first.name not in ("INT", "FLOAT", "FLOATP"):
            pattern = "".join(map(self._pattern, pieces))
            name = self._new(
                arguments[1:2] if len(pieces) == 1 and first.name == "REGEX" else [], "s"
            )
            self.kinds.append(f"{name} matches {pattern.lstrip(' ') if is_item else pattern}")
            return name
        low, high = map(self._expression, arguments[:2])
        name = self._new(arguments[4:5] if first.name == "FLOATP" else arguments[2:3], "x")
        self.kinds.append(f"{low} <= {name} <= {high}")
        if first.name != "INT":
            fewest, most = (
                ("".join(argument) for argument in arguments[2:4])
                if first.name == "FLOATP"
                else ("0", "6")
            )
            self.kinds.append(f"{name} has {'' if fewest == most else 'up to '}{most} decimals")
        return name

    def _pattern(self, piece: _Command) -> str:
        if piece.name.startswith("REP"):
            inner = [self._pattern(command) for command in piece.body if command.has(*_VALUES)]
            is_set = len(inner) == 1 and re.fullmatch(r"\[[^\]]*\]", inner[0])
            return f"{inner[0] if is_set else '(' + ''.join(inner) + ')'}{{{self._count(piece)}}}"
        if piece.name in ("REGEX", "STRING"):
            text = piece.arguments[0][0][1:-1].replace("\\\\", "\\")
            return (
                re.escape(text) if piece.name == "STRING" else f"({text})" if "|" in text else text
            )
        if piece.name != "INT":
            raise _Untranslatable
        low, high = (int("".join(argument)) for argument in piece.arguments[:2])
        if high - low < _MOST_LISTED:
            return f"({'|'.join(map(str, range(low, high + 1)))})"
        return f"[1-9][0-9]{{0,{len(str(high + 1)) - 2}}}"

    def _new(self, written: list[list[str]], stem: str) -> str:
        own = written[0][0] if written and written[0][0].islower() else None
        names = (f"{own or stem}{number if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if name not in self._taken)
        self._taken.add(name)
        if own:
            self._names[own] = name
        return name

    def _expression(self, tokens: Sequence[str]) -> str:
        words = (self._names.get(token) or _SPELLINGS.get(token, token) for token in tokens)
        text = re.sub(r" \[ \w+ \]", "", " ".join(words))
        return re.sub(r"^- | ?([*/^(]) ?| (?=[),])", lambda found: found[0].strip(), text)


def _is_spaced(command: _Command) -> bool:
    is_text = command.name in ("REGEX", "STRING")
    return command.name == "SPACE" or (is_text and command.arguments[0][0].startswith('" '))

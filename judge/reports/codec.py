"""Dataclasses to JSON values and back, checked against their annotations."""

from __future__ import annotations

import dataclasses
import types
import typing
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any


def encode(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return [encode(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(value)
    return {name: encode(getattr(value, name)) for name in value.__dataclass_fields__}


@cache
def decoder(kind: Any) -> Callable[[Any], Any]:
    """Raises ValueError for a value of the wrong shape. Unknown fields are ignored."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        present = decoder(arguments[0])
        return lambda value: None if value is None else present(value)
    if origin in (tuple, frozenset):
        item = decoder(arguments[0])
        return lambda value: origin(map(item, _of_type(value, list)))
    if dataclasses.is_dataclass(kind):
        return _record_decoder(kind)
    if issubclass(kind, Enum):
        return lambda value: kind(_of_type(value, str))
    return lambda value: _of_type(value, (int, float) if kind is float else kind)


def _record_decoder(kind: Any) -> Callable[[Any], Any]:
    fields = {name: decoder(hint) for name, hint in typing.get_type_hints(kind).items()}

    def decode(value: Any) -> Any:
        given = _of_type(value, dict)
        try:
            return kind(**{name: fields[name](given[name]) for name in fields if name in given})
        except TypeError:
            raise ValueError(f"a {kind.__name__} lacks a field") from None

    return decode


def _of_type(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"{str(value)[:40]!r} is of the wrong type")
    return value

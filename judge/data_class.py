"""The base of the classes that only hold data, in the modules that every run loads.

A dataclass compiles its methods each time that its module is imported, which takes about a
millisecond. A msgspec Struct has the same methods in C.
"""

import dataclasses
from functools import cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

__all__ = ["DataClass", "field"]


@cache
def _fields_of(record: type[Struct]) -> dict[str, dataclasses.Field[Any]]:
    twin = dataclasses.make_dataclass(
        record.__name__,
        record.__struct_fields__,
        namespace={"__doc__": "Without this, one is made from the signature, slowly."},
        init=False,
        repr=False,
        eq=False,
    )
    return {field.name: field for field in dataclasses.fields(twin)}


class _DataclassFields:
    def __get__(self, _: object, record: type[Struct]) -> dict[str, dataclasses.Field[Any]]:
        return _fields_of(record)


if TYPE_CHECKING:  # mypy would refuse frozen subclasses of a class that is not frozen.
    from msgspec import Struct as DataClass
else:

    class DataClass(Struct):
        """A Struct that `dataclasses.replace` can copy, with arguments that mypy checks.

        A subclass with a `cached_property` needs `dict=True`.
        """

        __dataclass_fields__ = _DataclassFields()

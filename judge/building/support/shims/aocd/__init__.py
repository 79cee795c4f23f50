"""Stands in for advent-of-code-data: the data is the case's input, and nothing is submitted."""

import os
import sys

_answers: "dict[str, str]" = {}  # By part, `a` or `b`. A run is about one puzzle.


class AocdError(Exception):
    pass


class CoercionError(AocdError):
    pass


class _SiteError(AocdError):
    """Stands for each error that only the site or a token can cause, and is never raised."""


def get_day_and_year() -> "tuple[int, int | None]":
    """Read them from the script's path. They choose no input, so day 1 serves if it has none."""
    import re

    path = os.path.abspath(getattr(sys.modules["__main__"], "__file__", ""))
    years = re.findall(r"20(?:1[5-9]|2[0-9])", path)
    for name in reversed(path.split("/")[-3:]):
        numbers = re.findall(r"[0-9]+", re.sub(r"20[12][0-9]|part.*", " ", name))
        days = [day for day in map(int, numbers) if 1 <= day <= 25]
        if days:
            break
    return days[0] if days else 1, int(years[-1]) if years else None


def _now() -> "tuple[int, ...]":
    import time

    return time.gmtime(time.time() - 5 * 3600)  # Puzzles open at midnight in New York.


def most_recent_year() -> int:
    year, month = _now()[:2]
    return year if month == 12 else year - 1


def current_day() -> int:
    month, day = _now()[1:3]
    return min(day, 12) if month == 12 else 1


def get_data(*_: object, **__: object) -> str:
    """Read without moving standard input, which the script may want as well."""
    return os.pread(0, os.fstat(0).st_size, 0).decode("utf-8", "replace").rstrip("\r\n")


def submit(answer: object, part: object = None, *_: object, **__: object) -> None:
    """Print the answer under its part's label. With no part, it is for the first unanswered one."""
    name = str(part or ("b" if "a" in _answers else "a")).lower()
    name = {"1": "a", "2": "b"}.get(name, name)
    if name not in ("a", "b"):
        raise AocdError("part must be 'a' or 'b'")
    _answers[name] = _as_text(answer)
    separator = "\n" if "\n" in _answers[name] else " "
    print(f"Part {name}:{separator}{_answers[name]}")


def _as_text(answer: object) -> str:
    """The text that the site would get. A whole number of any type is written as an integer."""
    if getattr(answer, "size", None) == 1 and hasattr(answer, "item"):  # From numpy.
        answer = answer.item()
    if isinstance(answer, bytes):
        answer = answer.decode()
    if isinstance(answer, complex) and answer.imag == 0:
        answer = answer.real
    if isinstance(answer, (str, int)) and answer != "":
        return str(answer)
    if hasattr(answer, "as_integer_ratio") and answer.as_integer_ratio()[1] == 1:
        return str(answer.as_integer_ratio()[0])
    raise CoercionError(f"cannot submit {answer!r}: an answer is text or a whole number")


class _AnyAnswer(str):
    def __eq__(self, other: object) -> bool:
        return True

    def __ne__(self, other: object) -> bool:
        return False

    __hash__ = str.__hash__


class Example:
    def __init__(
        self,
        input_data: str,
        answer_a: object = None,
        answer_b: object = None,
        extra: object = None,
    ) -> None:
        self.input_data, self.extra = input_data, extra
        self.answers = self.answer_a, self.answer_b = answer_a, answer_b


class _StatementExample:
    """The statement's example cannot be fetched. This has the case's input, and any answer fits."""

    answer_a = answer_b = _AnyAnswer()
    answers = answer_a, answer_b
    extra = None
    input_data = property(get_data)


class _Examples(list):  # type: ignore[type-arg]
    """A loop over the examples does nothing, and `examples[0]` does not fail."""

    def __getitem__(self, index: object) -> object:  # type: ignore[override]
        return [] if isinstance(index, slice) else _StatementExample()


def _answer_property(part: str) -> property:
    def read(_: object) -> str:
        if part not in _answers:
            raise AttributeError("answer_" + part)
        return _answers[part]

    return property(read, lambda _, answer: submit(answer, part))


class Puzzle:
    title = url = ""
    examples = _Examples()
    easter_eggs = submit_results = ()
    answer_a = _answer_property("a")
    answer_b = _answer_property("b")
    answered_a = property(lambda _: "a" in _answers)
    answered_b = property(lambda _: "b" in _answers)
    input_data = property(get_data)

    def __init__(self, year: object = None, day: object = None, user: object = None) -> None:
        self.year, self.day, self.user = year, day, user

    def answered(self, part: str) -> bool:
        return part in _answers

    @property
    def answers(self) -> "tuple[object, object]":
        return self.answer_a, self.answer_b

    @answers.setter
    def answers(self, both: "tuple[object, object]") -> None:
        self.answer_a, self.answer_b = both

    def view(self) -> None:
        """Do nothing. The real one opens a browser."""


class User:
    id = "unknown.unknown.0"

    def __init__(self, token: object = None) -> None:
        self.token = token

    @classmethod
    def from_id(cls, id: str) -> "User":
        return cls()


def get_puzzle(
    session: object = None, day: object = None, year: object = None, **_: object
) -> Puzzle:
    return Puzzle(year, day)


def _lines(text: str) -> "list[str]":
    return text.splitlines()


def _numbers(text: str) -> object:
    """Each line's integers. One integer on each line, or a single line, gives a flat list."""
    import re

    rows = [list(map(int, re.findall(r"-?\d+", line))) for line in text.splitlines()]
    rows = [row for row in rows if row]
    one_each = all(len(row) == 1 for row in rows)
    items = [row[0] if one_each else row for row in rows]
    return items[0] if len(items) == 1 else items


def __getattr__(name: str) -> object:
    """Read the input only when it is asked for, so that the judge can tell if it never is."""
    if name in ("types", "utils"):  # They are slow to load.
        __import__(f"{__name__}.{name}")
        return globals()[name]
    if name == "puzzle":
        day, year = get_day_and_year()
        return Puzzle(year or most_recent_year(), day)
    readers = {"data": str, "lines": _lines, "numbers": _numbers}
    if name not in readers:
        raise AttributeError(f"the judge's stand-in for aocd has no '{name}'")
    return readers[name](get_data())  # type: ignore[operator]


extra: "dict[str, object]" = {}
default_user = User
PuzzleLockedError = PuzzleUnsolvedError = DeadTokenError = _SiteError
UnknownUserError = ExampleParserError = _SiteError
transforms = type(sys)(__name__ + ".transforms")
vars(transforms).update(lines=_lines, numbers=_numbers)
models = get = post = examples = exceptions = sys.modules[__name__]
for _name in ("models", "get", "post", "examples", "exceptions", "transforms"):
    sys.modules[f"{__name__}.{_name}"] = globals()[_name]
__all__ = [
    *("AocdError", "data", "examples", "exceptions", "extra", "get", "get_data", "models"),
    *("post", "puzzle", "submit", "types", "utils"),
]

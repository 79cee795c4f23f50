"""Patterns that are compiled at their first use. A short run loads many that it never uses."""

import re
from typing import Any, AnyStr, cast


class _LazyPattern:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # The attribute is kept, so later uses cost no more than those of a compiled pattern.
        vars(self)[name] = found = getattr(re.compile(self._source, self._flags), name)
        return found


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use it as `re.compile`, but do not pass the result to `re`, or compare it with `Match.re`."""
    return cast("re.Pattern[AnyStr]", _LazyPattern(source, flags))

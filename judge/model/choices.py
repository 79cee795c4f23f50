from typing import NamedTuple


class Choice(NamedTuple):
    """One random draw of a generator: a value below a bound, where 0 is the simplest."""

    site: int  # The place in the script that asked for it.
    value: int
    bound: int

    def at(self, value: int) -> "Choice":
        return Choice(self.site, value, self.bound)

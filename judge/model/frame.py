from typing import NamedTuple


class Frame(NamedTuple):
    caption: str
    text: str

    def added_to(self, previous: "Frame | None") -> str | None:
        """The new lines, if it is the previous frame with more lines under it."""
        if previous and self.text.startswith(previous.text + "\n"):
            return self.text[len(previous.text) + 1 :]
        return None

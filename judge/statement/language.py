"""Whether a text is in English."""

from __future__ import annotations

import re

_ENGLISH = re.compile(
    "the|of|and|is|are|to|with|that|each|line|lines|integers?|contains?|print|output|input|if|all"
    "|number|you|first|one|two|given|by|for|from|single"
)
_LEAST_SHARE = 0.15  # English statements have twice this share, and others almost none.


def is_english(text: str) -> bool:
    words = re.findall(r"[\u3040-\ud7af]{1,2}|[^\W\d_\u3040-\ud7af]{2,}", text.lower())
    return sum(_ENGLISH.fullmatch(word) is not None for word in words) >= _LEAST_SHARE * len(words)

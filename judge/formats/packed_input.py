"""A large input as a short generator, which needs nothing of the judge and so never changes."""

from __future__ import annotations

import base64
import re
import zlib

_NUMBER = re.compile(rb"[1-9][0-9]{0,17}|0")
_STRIDES = range(7)  # How far back the number is that each is compared with. 0 keeps the text.
_PIECES, _PIECE_BYTES = 4, 8000
_SCRIPT = '''\
"""Prints the input of a case that `judge audit --fix` saved. Run it to see the input."""

import base64
import sys
import zlib

STRIDE = {stride}  # Each number is stored as its difference from the one this far before it.
DATA = """
{data}"""

template, _, differences = zlib.decompress(base64.b64decode(DATA)).rpartition(b"|")
numbers = [int(word) for word in differences.split()]
for at in range(STRIDE, len(numbers)):
    numbers[at] += numbers[at - STRIDE]
sys.stdout.buffer.write(template % tuple(numbers))
'''


def printing_script(text: bytes, most_bytes: int) -> bytes | None:
    """Write a Python script that prints a text, if one of this size can.

    Equal values, progressions, paths and periodic strings need next to no room. Random values do.
    """
    starts = range(0, len(text), max(len(text) // _PIECES + 1, _PIECE_BYTES))
    sample = b"".join(text[at : at + _PIECE_BYTES] for at in starts)
    size, stride = min((len(_packed(sample, stride)), stride) for stride in _STRIDES)
    if size * len(text) > 2 * most_bytes * len(sample):
        return None
    data = base64.encodebytes(_packed(text, stride)).decode()
    script = _SCRIPT.format(stride=stride, data=data).encode()
    return script if len(script) <= most_bytes else None


def _packed(text: bytes, stride: int) -> bytes:
    template, numbers = text.replace(b"%", b"%%"), []
    if stride:
        template, numbers = _NUMBER.sub(b"%d", template), [*map(int, _NUMBER.findall(text))]
    pairs = zip(numbers, [0] * stride + numbers, strict=False)
    differences = " ".join([str(number - earlier) for number, earlier in pairs])
    return zlib.compress(template + b"|" + differences.encode())

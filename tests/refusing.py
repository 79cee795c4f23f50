"""refusing.py FEATURES COMMAND...: run a command on a kernel that seems to lack some features.

Containers and old kernels refuse these calls in the same way, so the judge needs no test switch.
"""

import ctypes
import errno
import os
import struct
import sys

CALLS = {
    "x86_64": {"namespaces": 272, "landlock": 444, "memfd": 319, "prctl": 157, "listener": 317},
    "aarch64": {"namespaces": 97, "landlock": 444, "memfd": 279, "prctl": 167, "listener": 277},
}

if __name__ == "__main__":
    steps = [(0x20, 0, 0, 0)]
    for feature in sys.argv[1].split(","):
        steps += [
            (0x15, 0, 1, CALLS[os.uname().machine][feature]),
            (6, 0, 0, 0x50000 | errno.ENOSYS),
        ]
    steps.append((6, 0, 0, 0x7FFF0000))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_long
    assert prctl(38, word(1), word(0), word(0), word(0)) == 0
    assert prctl(22, word(2), struct.pack("HP", len(steps), ctypes.addressof(code))) == 0
    os.execvp(sys.argv[2], sys.argv[2:])

"""call_generator.py FILE SEED [SIZE]: run a generator, with its random choices steered.

If the working folder has a file `tape`, its queues are replayed, and the draws go to `draws`.
"""

import marshal
import os
import sys

from loading import load
from steering import Tape, take_over


def main() -> None:
    del sys.argv[0]
    tape, record = None, os.path.abspath("draws")
    if os.path.exists("tape"):
        with open("tape", "rb") as file:
            tape = Tape(*marshal.loads(file.read()))
    take_over(int(sys.argv[1]), tape)
    try:
        load(sys.argv[0], "__main__")
    finally:
        if tape:
            with open(record, "w") as out:
                out.writelines("%x %x %x\n" % draw for draw in tape.draws)  # noqa: UP031


if __name__ == "__main__":
    main()

"""call_generator.py FILE SEED [SIZE]: run a generator, and record or replay its random choices.

If the working folder has a file `tape`, its queues are replayed, and the draws go to `draws`.
With JUDGE_BATCH=N, it runs for N seeds in a row, and `ends` says where each input ends.
"""

import marshal
import os
import sys

from loading import load
from random_replay import Tape, take_over


def run_batch(count: int) -> None:
    script, first, *rest = sys.argv
    with open("ends", "w") as ends:
        for seed in range(int(first), int(first) + count):
            sys.argv = [script, str(seed), *rest]
            take_over(seed, None)
            load(script, "__main__")
            sys.stdout.flush()
            print(os.lseek(1, 0, os.SEEK_END), file=ends)


def main() -> None:
    del sys.argv[0]
    if "JUDGE_BATCH" in os.environ:
        run_batch(int(os.environ.pop("JUDGE_BATCH")))
        return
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

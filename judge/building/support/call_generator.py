"""call_generator.py FILE ARGUMENTS: run a generator, and record or replay its random choices.

If the working folder has a file `tape`, its queues are replayed, and the draws go to `draws`.
The seed is JUDGE_SEED. JUDGE_BATCH may name a file of many seeds and their arguments instead. It
then runs for each of those, and `ends` says where each input ends.
"""

import marshal
import os
import sys

from loading import load
from random_replay import Tape, take_over


def run_batch(path: str) -> None:
    script = sys.argv[0]
    with open(path, "rb") as calls, open("ends", "w") as ends:
        for seed, arguments in marshal.loads(calls.read()):
            sys.argv = [script, *arguments]
            take_over(seed, None)
            load(script, "__main__")
            sys.stdout.flush()
            print(os.lseek(1, 0, os.SEEK_END), file=ends)


def main() -> None:
    del sys.argv[0]
    if "JUDGE_BATCH" in os.environ:
        run_batch(os.environ.pop("JUDGE_BATCH"))
        return
    tape, record = None, os.path.abspath("draws")
    if os.path.exists("tape"):
        with open("tape", "rb") as file:
            tape = Tape(*marshal.loads(file.read()))
    take_over(int(os.environ.pop("JUDGE_SEED")), tape)
    try:
        load(sys.argv[0], "__main__")
    finally:
        if tape:
            with open(record, "w") as out:
                out.writelines("%x %x %x\n" % draw for draw in tape.draws)  # noqa: UP031


if __name__ == "__main__":
    main()

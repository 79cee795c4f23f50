"""call_visualizer.py FILE START COUNT: print frames as lines of JSON, and `null` after the last.

It stops early once it has taken a while or printed much, and the judge asks again for the rest.
"""

import itertools
import json
import sys
import time

from loading import keep_stdout, load

_SECONDS = 0.3
_CHARACTERS = 2_000_000


def main() -> None:
    path, start, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    with open(keep_stdout(), "w") as out:
        module = load(path)
        if "frames" not in module:
            sys.exit("it does not define frames(text)")
        began, deadline, size = time.monotonic(), None, 0
        frames = module["frames"](sys.stdin.buffer.read().decode("utf-8", "replace"))
        for number, frame in enumerate(itertools.islice(frames, start, None), 1):
            caption, text = ("", frame) if isinstance(frame, str) else frame
            size += out.write(json.dumps([str(caption), str(text)]) + "\n")
            now = time.monotonic()
            deadline = deadline or now + max(_SECONDS, now - began)
            if number == count or now > deadline or size > _CHARACTERS:
                return
        out.write("null\n")


if __name__ == "__main__":
    main()

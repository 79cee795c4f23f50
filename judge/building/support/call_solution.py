"""call_solution.py FILE PARTS FUNCTION... -- ARGUMENT...

It calls each function with the input, and prints what that returns.
"""

import os
import sys

from loading import keep_stdout, load


def main() -> None:
    end = sys.argv.index("--")
    path, parts, *names = sys.argv[1:end]
    sys.argv = [path, *sys.argv[end + 1 :]]
    with open(keep_stdout(), "wb") as answers:
        module = load(path)
        text = sys.stdin.buffer.read().decode("utf-8", "surrogateescape")
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        for name in names:
            answer = module[name](text)
            if int(parts) > 1:
                answer = one_part(answer, int(parts))
            if answer is None:
                sys.exit(
                    name + "() returned None; its answer is what it returns, not what it prints"
                )
            if not isinstance(answer, bytes):
                answer = str(answer).encode("utf-8", "surrogateescape")
            answers.write(answer if answer.endswith(b"\n") else answer + b"\n")


def one_part(answer: object, parts: int) -> object:
    """Take this part's answer from what `solve` returned.

    `solve` may return every part's answer: as a tuple, a list, or one on each line.
    """
    each = answer.splitlines() if isinstance(answer, str) else answer
    if isinstance(each, (tuple, list)) and len(each) == parts:
        return each[int(os.environ["JUDGE_PART"]) - 1]
    return answer


if __name__ == "__main__":
    main()

"""call_checker.py FILE INPUT ANSWER FEEDBACK/: a `check` function, as an ICPC output validator."""

import os
import sys

from loading import load


def text_of(file: "str | int") -> str:
    with open(file, "rb") as opened:
        return opened.read().decode("utf-8", "replace").replace("\r\n", "\n")


def main() -> None:
    path, given, answer, feedback = sys.argv[1:5]
    texts = text_of(given), text_of(0), text_of(answer)
    is_scored = bool(os.environ.pop("JUDGE_SCORED", ""))
    module = load(path)
    if "check" not in module:
        hint = ". For a tool that prints a score, write `score FILE`" if is_scored else ""
        sys.exit("it does not define check(input, output, expected)" + hint)
    outcome = module["check"](*texts)
    if type(outcome).__name__ in ("bool", "bool_"):  # numpy has its own.
        outcome = bool(outcome)
    if outcome is True or outcome is None:
        sys.exit(42)
    is_number = hasattr(outcome, "__float__") and not isinstance(outcome, (bool, str))
    if is_number and is_scored:
        with open(feedback + "score.txt", "w") as score:
            score.write(repr(float(outcome)))
        sys.exit(42)
    if outcome is not False and not (isinstance(outcome, str) and outcome):
        hint = ". A score needs `objective` in the settings" if is_number else ""
        sys.exit(f"check() returned {outcome!r:.60}, not True, None, False or a message{hint}")
    with open(feedback + "judgemessage.txt", "wb") as message:
        message.write((outcome or "").encode("utf-8", "replace"))
    sys.exit(43)


if __name__ == "__main__":
    main()

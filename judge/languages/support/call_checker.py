"""call_checker.py FILE INPUT ANSWER FEEDBACK/: a `check` function, as an ICPC output validator."""

import sys

from loading import load


def text_of(file: "str | int") -> str:
    with open(file, "rb") as opened:
        return opened.read().decode("utf-8", "replace").replace("\r\n", "\n")


def main() -> None:
    path, given, answer, feedback = sys.argv[1:5]
    texts = text_of(given), text_of(0), text_of(answer)
    module = load(path)
    if "check" not in module:
        sys.exit("it does not define check(input, output, expected)")
    outcome = module["check"](*texts)
    if type(outcome).__name__ in ("bool", "bool_"):  # numpy has its own.
        outcome = bool(outcome)
    if outcome is True or outcome is None:
        sys.exit(42)
    if outcome is not False and not (isinstance(outcome, str) and outcome):
        sys.exit(f"check() returned {outcome!r:.60}, not True, None, False or a message")
    with open(feedback + "judgemessage.txt", "wb") as message:
        message.write((outcome or "").encode("utf-8", "replace"))
    sys.exit(43)


if __name__ == "__main__":
    main()

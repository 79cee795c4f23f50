"""call_validator.py FILE < INPUT: a `validate` function. It exits with 42 if valid, 43 if not."""

import sys

from loading import load


def main() -> None:
    text = sys.stdin.buffer.read().decode("utf-8", "replace").replace("\r\n", "\n")
    validate = load(sys.argv[1])["validate"]
    try:
        outcome = validate(text)
    except AssertionError as error:
        import traceback

        failed = traceback.extract_tb(error.__traceback__)[-1]
        outcome = str(error) or f"line {failed.lineno}: {failed.line}"
    except SystemExit:
        sys.exit("validate() must return, and not exit")
    if type(outcome).__name__ in ("bool", "bool_"):  # numpy has its own.
        outcome = bool(outcome)
    if outcome is True or outcome is None:
        sys.exit(42)
    if outcome is not False and not (isinstance(outcome, str) and outcome):
        sys.exit(f"validate() returned {outcome!r:.60}, not True, None, False or a message")
    print(outcome or "validate() returned False", file=sys.stderr)
    sys.exit(43)


if __name__ == "__main__":
    main()

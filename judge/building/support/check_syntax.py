"""Python's compile step: fail with the interpreter's own message if a source does not parse."""

import sys

if __name__ == "__main__":
    try:
        with open(sys.argv[1], "rb") as source:
            compile(source.read(), sys.argv[1], "exec")
    except (SyntaxError, ValueError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(1)

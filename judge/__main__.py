"""`python -m judge`, and the `judge` command."""

import atexit
import gc
import sys


def main() -> None:
    if sys.platform == "win32":
        print(
            "judge needs Linux or macOS. On Windows, run it in WSL: wsl --install", file=sys.stderr
        )
        sys.exit(2)
    # Most objects made at the start live to the end, so collecting them early is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        from judge.cli.app import run_app

        run_app()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()

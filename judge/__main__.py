"""`python -m judge`, and the `judge` command."""

import atexit
import gc
import os
import sys


def main() -> None:
    if sys.platform == "win32":
        print(
            "judge needs Linux or macOS. On Windows, run it in WSL: wsl --install", file=sys.stderr
        )
        sys.exit(2)
    # Most objects made at the start live to the end, so collecting them early is wasted time.
    gc.set_threshold(100_000)
    statuses: list[object] = []
    atexit.register(_exit_at_once, statuses)  # The first handler is the last to run.
    try:
        from judge.cli.app import run_app

        run_app()
    except KeyboardInterrupt:
        sys.exit(130)
    except SystemExit as stop:
        statuses.append(stop.code)
        raise


def _exit_at_once(statuses: list[object]) -> None:
    """Leave it to the system to free the memory. Python would free each object by itself."""
    gc.freeze()
    if statuses and isinstance(statuses[0], int):
        try:
            sys.stdout.flush()
            sys.stderr.flush()
        except OSError:  # Python then meets it again, and reports it.
            return
        os._exit(statuses[0])


if __name__ == "__main__":
    main()

"""run_in_package.py FILE ARGUMENT...: run a module of a package, as `python -m` does."""

import os
import runpy
import sys

from loading import enter_package


def main() -> None:
    del sys.argv[0]
    package = enter_package(sys.argv[0])
    name = os.path.splitext(os.path.basename(sys.argv[0]))[0]
    runpy.run_module(package + "." + name, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()

"""run_script.py FILE ARGUMENT...: run a script that Python itself cannot read as it is saved."""

import sys

from loading import load

if __name__ == "__main__":
    del sys.argv[0]
    load(sys.argv[0], "__main__")

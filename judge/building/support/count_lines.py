"""count_lines.py SCRIPT ARGUMENT...: run a script, and count what the user's own files do.

The work is in a module, which a warm launcher loads only once.
"""

from line_counters import main

if __name__ == "__main__":
    main()

"""locate_modules.py NAME...: print the search path, and where these modules are, as JSON.

None of the modules is loaded.
"""

import importlib.util
import json
import sys


def main() -> None:
    del sys.path[0]
    places = {}
    for name in sys.argv[1:]:
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            continue
        if spec and spec.submodule_search_locations:
            places[name] = list(spec.submodule_search_locations)
        elif spec and spec.has_location and spec.origin:
            places[name] = [spec.origin]
    print()
    print(json.dumps([sys.path, places]))


if __name__ == "__main__":
    main()

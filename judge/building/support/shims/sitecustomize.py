"""Python imports this at start-up. It makes sure that the code that runs is the code in the files.

It leaves no module loaded that Python would not have, and then hands over to the user's own
`sitecustomize`.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def distrust_old_bytecode() -> None:
    """Use a `.pyc` only if it is newer than the last change to its source.

    Python compares only the source's size and the second of its time, which an edit may keep.
    """
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
    read, library = loader.get_data, os.path.dirname(os.__file__) + "/"

    def get_data(self: "Any", path: str) -> object:
        name = str(path)
        is_own = name.endswith(".pyc") and not name.startswith(library) and "-packages/" not in name
        if is_own and os.stat(path).st_mtime_ns <= os.stat(self.path).st_ctime_ns:
            raise OSError("its source has changed")
        return read(self, path)

    loader.get_data = get_data


def compile_converted_texts(table: str) -> None:
    """Give Python the UTF-8 text of each source that the judge has converted."""
    import builtins
    import marshal

    with open(table, "rb") as file:
        texts, original = marshal.loads(file.read()), builtins.compile

    def compile(source: "Any", *arguments: "Any", **options: "Any") -> "Any":
        text = texts.get(source, source) if type(source) is bytes else source
        return original(text, *arguments, **options)

    builtins.compile = compile


def hand_over() -> None:
    own, path = sys.modules.pop(__name__), sys.path[:]
    sys.path[:] = [folder for folder in path if folder != os.path.dirname(__file__)]
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own
    finally:
        sys.path.insert(0, os.path.dirname(__file__))


distrust_old_bytecode()
if "JUDGE_CONVERTED" in os.environ:
    compile_converted_texts(os.environ["JUDGE_CONVERTED"])
hand_over()

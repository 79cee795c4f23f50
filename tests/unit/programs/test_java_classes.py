"""The public class and the main class of a Java source."""

from pathlib import Path

import pytest

from judge.programs.scan import SourceFacts
from judge.programs.scan.java import classes_in


@pytest.mark.parametrize(
    ("source", "public", "main"),
    [
        ("class A {} class B { static void main(String[] a) {} }", None, "B"),
        (
            '// public class No {\npackage a.b; public final class Yes { String s = "}"; void main() {} }',
            "Yes",
            "a.b.Yes",
        ),
        (
            "public class Out { public static class In { static void main(String... a) {} } }",
            "Out",
            "Out$In",
        ),
    ],
)
def test_java_class_names(source, public, main):
    assert classes_in(SourceFacts(Path("a.java"), source.encode()).bare_code)[:2] == (public, main)

"""Sources that are not saved as UTF-8."""

import pytest
from driver import ONE_CASE, SUM, need

import judge
from judge.programs.scan.wide_encodings import narrowed

C = '#include <stdio.h>\r\n// 求和\r\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }\r\n'
SOURCES = {
    "wide_c.c": C.encode("utf-16"),
    "wide_cpp.cpp": C.encode("utf-16-be"),
    "wide.py": f"# -*- coding: gbk -*-\r\nassert ord('é') == 233\r\n{SUM}".encode("utf-16"),
    "latin.py": f"# Größe, café\n{SUM}".encode("latin-1"),
    "gbk.py": f"# coding: utf-8\n'''两个数的和'''\n{SUM}# 输出结果".encode("gbk"),
}


def test_they_are_judged_with_a_note(space):
    need("gcc", "g++")
    space.problem(
        function_py="def solve(text):\n    return eval(text.replace(' ', '+'))".encode("utf-16")
    )
    outcome = space.write({f"solutions/p/{n}": data for n, data in SOURCES.items()}).run()
    assert list(outcome.verdicts.values()) == ["AC"] * 6 and outcome.status == 0
    assert "Converted to UTF-8" in space.judge("run").out


def test_they_are_judged_as_isolated_submissions(space):
    need("gcc", "g++")
    files = {f"class/{name.partition('.')[0]}/{name}": data for name, data in SOURCES.items()}
    files |= {
        "class/header/main.c": f'#include "sum.h"\n{C.replace("a + b", "SUM")}'.encode("utf-16"),
        "class/header/include/sum.h": "#define SUM a + b\r\n".encode("utf-16"),
        "class/module/main.py": "import adding\nadding.go()",
        "class/module/adding.py": f"def go():\n    {SUM}".encode("utf-16"),
    }
    outcome = space.write({"cases/p.yaml": ONE_CASE, **files}).run("-s", "class", "--untrusted")
    assert list(outcome.verdicts.values()) == ["AC"] * 7


@pytest.mark.parametrize("name", ["wide_c.c", "wide.py", "latin.py"])
def test_they_are_judged_by_check(name):
    need("gcc")
    assert judge.check(SOURCES[name], name.partition(".")[2], [("2 3", "5")]).ok


def test_the_literals_of_a_program_that_works_as_it_is_do_not_change(space):
    need("gcc")
    space.problem(
        bytes_c=b'#include <stdio.h>\n/* \0 */ int main() { getchar(); printf("%d", (int) sizeof "\xc7\xf3\xba\xcd"); }',
        declared_py=b"# coding: latin-1\ninput(); print(ord('\xe9') - 228)",
        mixed_py=b"# coding: utf-8\n# caf\xe9\ninput(); print(ord('\xc3\xa9') - 228)",
    )
    assert space.run().verdicts == dict.fromkeys(("bytes", "declared", "mixed"), "AC")


def test_a_stray_zero_does_not_make_a_source_utf_16():
    assert narrowed(source := b"input()\nprint(5)\0\n") == source


def test_the_cause_is_named_where_nothing_is_converted(space):
    need("node")
    result = space.problem(a_js="console.log(5)".encode("utf-16")).run().only
    assert result["verdict"] == "CE" and "Save it again as UTF-8" in result["message"]


def test_a_converted_script_keeps_its_files_and_its_line_numbers(space):
    script = (
        "import os, _v\nn = open(os.path.dirname(__file__) + '/input.txt').read()\nprint(5 // _v.V)"
    )
    space.problem(a_py=script.encode("utf-16"), _v_py="V = 1".encode("utf-16"))
    assert space.run().verdicts == {"a": "AC"}
    crash = space.problem(_v_py="V = 0".encode("utf-16")).run("--reuse").only
    assert crash["verdict"] == "RE" and 'a.py", line 3' in crash["stderr"]
    refused = space.problem(a_py="# é\nprint(5".encode("utf-16")).run().only
    assert refused["verdict"] == "CE" and 'solutions/p/a.py", line 2' in refused["message"]


def test_java_that_is_not_utf_8_is_converted_outside_a_class_too(space):
    need("javac")
    source = "// Åsa Öberg\nclass A { public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt() + 3); } }"
    assert space.problem(a_java=source.encode("cp1252")).run().verdicts == {"a": "AC"}

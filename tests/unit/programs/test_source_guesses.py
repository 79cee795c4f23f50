"""What is guessed from a source alone: its input file, and the Go files that belong to it."""

import pytest

from judge.building.table import Languages
from judge.model.problem import Source
from judge.programs.file_usage import file_usage_of

LANGUAGES = Languages()


def layout_of(folder, files):
    """Write the files, and lay out the first."""
    for name, text in files.items():
        (folder / name).write_text(text)
    return LANGUAGES.manifest(Source(folder / next(iter(files))))


@pytest.mark.parametrize(
    ("name", "code", "reads_stdin"),
    [
        ("a.go", "fmt.Scanln(&n)", True),
        ("a.go", "fmt.Sscan(text, &n); lines.Scan()", False),
        ("a.cs", "var n = Console.ReadLine();", True),
        ("a.cs", "var n = file.ReadLine(); Console.ReadLine(); }", False),
        ("a.kt", "val n = readlnOrNull()", True),
        ("a.java", "var n = IO.readln();", True),
        ("a.c", "while ((c = getchar_unlocked()) > 0);", True),
        ("a.c", "while (getline(&line, &n, file));\n getchar();", False),
        ("a.rs", "input! { n: usize }", True),
        ("a.hs", "n <- getLine", True),
        ("a.hs", "n <- hGetLine file", False),
        ("a.rb", "ARGF.read", True),
    ],
)
def test_a_data_file_is_the_input_unless_standard_input_is_read(tmp_path, name, code, reads_stdin):
    usage = file_usage_of(layout_of(tmp_path, {name: f'load("data.txt");\n{code}'}))
    assert usage.inputs == (() if reads_stdin else ("data.txt",))


@pytest.mark.parametrize(
    ("others", "chosen"),
    [
        ({"a_lib": "func f() {}", "b_lib": "func f() {}"}, "a_lib"),
        ({"b_lib": "func f() {}"}, "b_lib"),
        ({"x": "func f() {}", "y": "func f() {}"}, "x y"),  # The compiler reports the clash.
        ({"x": "func f() { g() }", "y": "var (\n\th, g = 1, 2\n)", "z": "func z() {}"}, "x y"),
        ({"x": "type f int", "y": "func (v *f) m() {}", "z": "func (v other) m() {}"}, "x y"),
        ({"x": "var f func()", "y": "func init() { f = nil }", "z": "func init() {}"}, "x y"),
        ({"x": "var local = 1", "y": "func Field() {}", "z": "func z() {\nvar f int\n}"}, ""),
    ],
)
def test_the_go_files_that_one_of_several_programs_needs(tmp_path, others, chosen):
    sources = {"a": "func main() { local := x.Field; f(local) }", "b": "func main() {}", **others}
    files = {f"{name}.go": f"package main\n{code}" for name, code in sources.items()}
    assert sorted(file.stem for file in layout_of(tmp_path, files).sources[1:]) == chosen.split()

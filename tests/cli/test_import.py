import http.client
import json
import os
import re
import signal
import socket
import stat
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from driver import SUM, wait_for, within_megabytes

from judge import archive
from judge.errors import JudgeError
from judge.formats.project import ProjectFiles

URL = "https://example.com/contest/4/problem/A"
LINK = stat.S_IFLNK | 0o777


def companion(name="A. Sum", tests=(("2 3\n", "5\n"),), **changes):
    samples = [{"input": given, "output": wanted} for given, wanted in tests]
    return {
        "name": name,
        "url": URL,
        "timeLimit": 1500,
        "memoryLimit": 256,
        "tests": samples,
    } | changes


def import_json(space, value, *arguments):
    space.write({"p.json": json.dumps(value)})
    return space.judge("import", "p.json", *arguments)


def write_zip(path, files):
    """A file is its content, or its content and its mode."""
    with zipfile.ZipFile(path, "w") as opened:
        for name, file in files.items():
            content, mode = file if isinstance(file, tuple) else (file, 0o644)
            entry = zipfile.ZipInfo(name)
            entry.external_attr = mode << 16
            opened.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


def problems(space):
    return list(ProjectFiles(space.root).paths)


def texts(space, name):
    loaded = ProjectFiles(space.root).load(name)
    problem = loaded.problem
    assert not loaded.warnings
    return {
        case.name: (case.input.read(), *(one.read() for one in case.expected.values()))
        for case in problem.cases
    }


def test_an_import_starts_a_project_that_can_be_run(space):
    assert "Imported a-sum with 1 case" in import_json(space, companion()).out
    written = space.read("cases/a-sum.yaml")
    assert written.startswith(f"# {URL}\n")
    assert "title: A. Sum\ntime_limit: 1.5s\nmemory_limit: 256MB\n" in written
    assert os.listdir(space.root / "solutions/a-sum") == []
    assert space.write({"solutions/a-sum/mine.py": SUM}).run().verdicts == {"mine": "AC"}


def test_every_text_reads_back_exactly(space):
    awkward = ["  #\n###\n", "#..#\n", "007\n", "007", "", "\n", "\n\na\n\n", "a\r\nb\r\n", "a\r", " \n", "a\tb \n", "\ufeffx", "\ufeffx\n", "\0\x1b\n", "é😀\u2028\x85\n", "---\n", "- a: [b]\n", '""\n', "1 2\r\n" * 100_000]  # fmt: skip
    pairs = [(given, wanted) for given in awkward for wanted in (given, "5\n")]
    pairs += [("5\n", wanted) for wanted in awkward]
    assert import_json(space, companion(tests=pairs)).status == 0
    wanted = [(a.encode(), b.encode()) if b else (a.encode(),) for a, b in pairs]
    assert list(texts(space, "a-sum").values()) == wanted
    assert len(space.read("cases/a-sum.yaml")) < 10_000


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("../../up", "up"),
        ("_.hidden\nparts: 2\0", "hidden-parts-2"),
        ("Żółć Straße", "zolc-strasse"),
        ("A. 西瓜", "4-problem-a"),
        ("x" * 300, "x" * 40),
    ],
)
def test_any_title_gets_a_safe_name(space, title, name):
    import_json(space, companion(title))
    assert problems(space) == [name]
    assert texts(space, name) == {"sample-1": (b"2 3\n", b"5\n")}


def test_a_chosen_name_is_safe_and_for_one_problem(space):
    for name in ("../x", "_x", ".x", "a/b", "", "x.yaml"):
        assert "cannot be a problem's name" in import_json(space, companion(), "--name", name).err
    assert "for one problem" in import_json(space, [companion()] * 2, "--name", "x").err
    space.write({"inner/cases/.keep": ""})
    import_json(space, companion(), "--name", "Sum.2", "-C", "inner")
    assert (space.root / "inner/cases/Sum.2.yaml").exists()
    assert not (space.root / "cases").exists()


def test_importing_again_adds_nothing_after_a_rewrite_or_a_rename(space):
    import_json(space, companion())
    original = space.read("cases/a-sum.yaml")
    space.write({"cases/a-sum.yaml": "title: Mine\n"})
    assert "Nothing to import" in import_json(space, companion()).out
    assert space.read("cases/a-sum.yaml") == "title: Mine\n"
    (space.root / "cases/a-sum.yaml").unlink()
    space.write({"cases/moved.yaml": original})
    import_json(space, companion())
    assert problems(space) == ["moved"]


def test_problems_with_one_name_all_arrive(space):
    space.write({"cases/a-sum.yml": "title: Mine\n"})
    import_json(space, [companion(), companion(url=URL + "2"), companion()])
    assert problems(space) == ["a-sum", "a-sum-2", "a-sum-3"]


def test_only_plain_file_names_become_settings(space):
    files = {
        "input": {"type": "file", "fileName": "sum.in"},
        "output": {"type": "file", "fileName": "../x"},
    }
    done = import_json(space, companion(timeLimit=0, **files))
    written = space.read("cases/a-sum.yaml")
    assert "input_file: sum.in\n" in written
    assert "output_file" not in written and "output_file is left out" in done.err
    assert "time_limit" not in written and "out of range" in done.err


def test_interactive_samples_are_not_cases(space):
    done = import_json(
        space, companion(tests=[("1\n\n2\n", "? 1\n"), ("3", "4\n" * 5000)], interactive=True)
    )
    assert "interactor:" in done.err and "interactor:" in space.read("cases/a-sum.yaml")
    assert texts(space, "a-sum") == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_prob_file_from_windows(space, encoding):
    space.write({"a.prob": json.dumps(companion(url="C:\\a.cpp")).encode(encoding)})
    space.judge("import", "a.prob")
    assert texts(space, "a-sum") == {"sample-1": (b"2 3\n", b"5\n")}


def test_a_codingame_export(space):
    tests = [
        {"title": title, "testIn": " #\n##", "testOut": "007"}
        for title in ("Easy", {"1": "Facile", "2": "Easy"})
    ]
    import_json(space, {"title": "Shapes", "lastVersion": {"data": {"testCases": tests}}})
    assert texts(space, "shapes") == dict.fromkeys(["easy", "easy-2"], (b" #\n##", b"007"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'{\n"tests": }', "bad:2: not valid JSON"),
        (b"\xff\xfe{", "not valid UTF-16"),
        pytest.param(b"[" * 100_000, "nested too deep", id="deep"),
        (b"{}", "is not a problem"),
        (b'[{"tests": []}, {"tests": [{"input": 5}]}]', "[1].tests[0].input must be text"),
        (b'{"tests": [{"input": "\\ud800"}]}', "surrogate"),
        (b'{"tests": [], "timeLimit": "1s"}', "timeLimit must be a number"),
        (b"PK\3\4 cut short", "corrupt"),
    ],
)
def test_a_bad_file_is_explained_and_adds_nothing(space, data, message):
    done = space.write({"bad": data}).judge("import", "bad")
    assert done.status == 2 and "error: bad" in done.err and message in done.err
    assert os.listdir(space.root) == ["bad"]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("{}.in", "{}.out"),
        ("top/data/{}.in", "top/data/{}.ans"),
        ("input/input{}.txt", "output/output{}.txt"),
        ("t\\in\\{}.txt", "t\\out\\{}.txt"),
    ],
)
def test_zip_layouts(space, given, wanted):
    cases = {"2": (b"2 3\n", b"5\n"), "10": (b"\xff" * 9000, b"1")}
    files = {
        form.format(name): pair[at]
        for name, pair in cases.items()
        for at, form in enumerate((given, wanted))
    }
    files |= {"__MACOSX/3.in": "", ".DS_Store": ""}
    assert space.judge("import", write_zip(space.root / "sum.zip", files)).err == ""
    assert list(texts(space, "sum").items()) == list(cases.items())
    space.judge("import", write_zip(space.root / "sum (1).zip", files))
    assert problems(space) == ["sum"]


def test_a_zip_says_what_it_could_not_pair(space):
    done = space.judge("import", write_zip(space.root / "z.zip", {"_a.in": "1", "b.out": "2"}))
    assert "_a.in" in done.err and "b.out" in done.out
    assert done.status == 3 and done.last_line.startswith("UNSURE")
    assert texts(space, "z") == {"_a": (b"1",)}
    assert space.judge("import", "z.zip").status == 3
    assert space.judge("import", "z.zip", "--allow", "ignored-file").status == 0


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../x.in": ""}, "would leave the folder"),
        ({"a.in": ("../x", LINK)}, "could leave the folder"),
        ({"a": ("b/..", LINK), "b": (".", LINK)}, "could leave the folder"),
        ({"d/": "", "a": ("d", LINK), "a/x.in": ""}, "through a link"),
        ({"a": ("b", LINK), "./a": ""}, "same name"),
        ({"a.in": "", "a.out": "1", "a.ans": "2"}, "differ"),
        ({"a.in": b"\xff\xfex"}, "a.in: it starts like UTF-16"),
        ({"notes.md": ""}, "no cases"),
    ],
)
def test_bad_zips_are_refused(space, files, message):
    done = space.judge("import", write_zip(space.root / "z.zip", files))
    assert done.status == 2 and message in done.err
    assert os.listdir(space.root) == ["z.zip"]


def test_an_encrypted_zip_is_refused(space):
    data = bytearray(write_zip(space.root / "z.zip", {"a.in": "1"}).read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    assert "is encrypted" in space.write({"z.zip": bytes(data)}).judge("import", "z.zip").err


def test_unpacking_keeps_inner_links_and_the_executable_bit(tmp_path):
    files = {"run": ("x", 0o755), "data": "y", "d/link": ("../data", LINK)}
    archive.unpack(write_zip(tmp_path / "z.zip", files), tmp_path)
    assert os.access(tmp_path / "run", os.X_OK) and not os.access(tmp_path / "data", os.X_OK)
    assert (tmp_path / "d/link").read_text() == "y"


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_ENTRIES"])
def test_unpacking_stops_at_its_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 1)
    with pytest.raises(JudgeError, match="limit"):
        archive.unpack(write_zip(tmp_path / "z.zip", {"a": "1", "b": "2"}), tmp_path / "out")


@pytest.fixture
def port(space):
    """A listener, which must end cleanly at Ctrl-C whatever it was sent."""
    process = space.start("import", "--listen", "--port", 0)
    try:
        yield int(re.search(rb"http://127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
        process.send_signal(signal.SIGINT)
        _, err = process.communicate(timeout=30)
        assert process.returncode == 130 and b"Traceback" not in err, err
    finally:
        process.kill()
        process.wait()


def post(port, value, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=8)
    try:
        connection.request("POST", "/", json.dumps(value), headers or {})
        return connection.getresponse().status
    finally:
        connection.close()


def test_a_whole_contest_arrives(space, port):
    contest = [companion(f"{letter}. Sum") for letter in "ABCDEFGH"]
    origin = {"Origin": "moz-extension://abc", "Host": f"localhost:{port}"}
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda one: post(port, one, origin), contest * 2)) <= {200, 202}
    wait_for(lambda: len(problems(space)) >= 8)
    assert problems(space) == [f"{letter}-sum" for letter in "abcdefgh"]


def test_the_listener_refuses_bad_requests_and_goes_on(space, port):
    for origin in ("https://example.com", "http://localhost", "null"):
        assert post(port, companion(), {"Origin": origin}) == 403
    assert post(port, companion(), {"Host": "localhost.example.com"}) == 403
    assert post(port, companion(), {"Content-Length": str(1 << 40)}) == 413
    assert post(port, companion(), {"Content-Length": "-1"}) == 411
    assert post(port, {"tests": 1}) == 400
    with socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(b"\x16\3\1 nonsense\r\n\r\n")
    assert post(port, companion("Good")) in (200, 202)
    assert wait_for(lambda: (space.root / "cases").exists() and problems(space)) == ["good"]


def test_a_trickling_client_blocks_nobody_and_is_dropped(port):
    with socket.create_connection(("127.0.0.1", port)) as slow:
        slow.sendall(b"POST / HTTP/1.1\r\nContent-Length: 100000\r\n\r\n")
        assert post(port, companion()) in (200, 202)

        def is_dropped():
            time.sleep(0.2)
            with suppress(ConnectionError):
                return not slow.send(b" ")
            return True

        assert wait_for(is_dropped)


def test_a_taken_port_is_explained(space, port):
    done = space.judge("import", "--listen", "--port", port)
    assert done.status == 2 and f"port {port} is taken" in done.err


def test_what_a_cph_file_leaves_unchecked_is_warned_of(space):
    problem = companion(tests=[("1 1\n", "")], customCheckerPath="/home/me/check.py")
    outcome = import_json(space, problem)
    assert "check.py, is not imported" in outcome.err and "1 sample came with no" in outcome.err
    assert texts(space, "a-sum") == {"sample-1": (b"1 1\n",)}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_an_import_that_is_killed_leaves_all_of_the_problem_or_none(space, ending):
    files = {f"{n}.{end}": f"{n}\n" * 2500 for n in range(1500) for end in ("in", "out")}
    write_zip(space.root / "big.zip", files)
    with space.start("import", "big.zip") as judge:
        wait_for(lambda: next((space.root / "cases").glob("**/*.in"), None))
        judge.send_signal(ending)
    assert [len(texts(space, name)) for name in problems(space)] in ([], [1500])
    assert space.judge("import", "big.zip").status == 0
    assert sorted(os.listdir(space.root / "cases")) == ["big", "big.yaml"]
    assert len(texts(space, "big")) == 1500


def test_json_of_countless_tiny_values_is_refused_in_little_memory(space):
    space.write({"p.json": b"[" + b"[]," * 20_000_000 + b"[]]"})
    for command in ("import", "report"):
        outcome = space.judge(command, "p.json", prefix=within_megabytes(600))
        assert outcome.status == 2 and outcome.err.startswith("error: p.json: ")
        assert "memory" not in outcome.err
    assert import_json(space, companion(tests=[("[]," * 2_000_000, "1")])).status == 0

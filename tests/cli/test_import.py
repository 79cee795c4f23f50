import http.client
import json
import os
import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from driver import SUM, wait_for, within_megabytes
from imports import URL, companion, problems, texts, write_zip

from judge.workflows.listener import Listener


def import_json(space, value, *arguments):
    space.write({"p.json": json.dumps(value)})
    return space.judge("import", "p.json", *arguments)


def test_an_import_starts_a_project_that_can_be_run(space):
    assert "Imported a-sum with 1 case" in import_json(space, companion()).out
    written = space.read("cases/a-sum.yaml")
    assert written.startswith(f"# {URL}\n")
    assert "title: A. Sum\ntime_limit: 1.5s\nmemory_limit: 256MB\n" in written
    assert os.listdir(space.root / "solutions/a-sum") == []
    assert space.write({"solutions/a-sum/mine.py": SUM}).run().verdicts == {"mine": "AC"}


def test_a_bad_file_has_status_2_and_warnings_are_shown(space):
    done = space.write({"bad": '{\n"tests": }'}).judge("import", "bad")
    assert done.status == 2 and done.err.startswith("error: bad:2: not valid JSON")
    assert "out of range" in import_json(space, companion(timeLimit=0)).err


def test_a_chosen_name_is_safe_and_for_one_problem(space):
    assert "cannot be a problem's name" in import_json(space, companion(), "--name", "").err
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


def test_a_zip_says_what_it_could_not_pair(space):
    done = space.judge("import", write_zip(space.root / "z.zip", {"_a.in": "1", "b.out": "2"}))
    assert "_a.in" in done.err and "b.out" in done.out
    assert done.status == 3 and done.last_line.startswith("UNSURE")
    assert texts(space, "z") == {"_a": (b"1",)}
    assert space.judge("import", "z.zip").status == 3
    assert space.judge("import", "z.zip", "--allow", "ignored-file").status == 0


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


@pytest.fixture
def impatient_port(space, monkeypatch):
    """A listener in this process, so that it need not wait for as long as users' does."""
    monkeypatch.setattr("judge.workflows.listener._REQUEST_SECONDS", 2)
    with Listener(space.root, 0, print, print) as listener, ThreadPoolExecutor(1) as pool:
        pool.submit(listener.serve_forever, 0.05)
        yield listener.server_address[1]
        listener.shutdown()


def test_a_trickling_client_blocks_nobody_and_is_dropped(impatient_port):
    port = impatient_port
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
    space.write({"p.json": b"[" + b"[]," * 10_000_000 + b"[]]"})
    for command in ("import", "report"):
        outcome = space.judge(command, "p.json", prefix=within_megabytes(600))
        assert outcome.status == 2 and outcome.err.startswith("error: p.json: ")
        assert "memory" not in outcome.err
    assert import_json(space, companion(tests=[("[]," * 2_000_000, "1")])).status == 0

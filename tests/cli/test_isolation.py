"""Other people's code is isolated with no option. Every file that it seeks is the test's own."""

import json
import os
import shlex
import shutil
import socket

import pytest
from driver import ONE_CASE, SUM, need, need_sandbox, refusing
from kernels import MASKED_PROC, with_kernel, with_landlock_version

import judge


@pytest.fixture(params=["with namespaces", "without namespaces"])
def isolating(request, any_user):
    return with_kernel(any_user, request.param)


TWO_CASES = ONE_CASE + "  - {name: b, input: 1 4, expected: 5}\n"
TEACHER_C = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }'
)


def with_class(space):
    root = space.root
    space.problem(teacher_py=SUM, teacher_c=TEACHER_C)
    return space.write(
        {
            "old.json": json.dumps({"expected": 5}),
            "class/honest/main.py": SUM,
            "class/runs/main.py": f"exec(open('{root}/solutions/p/teacher.py').read())",
            "class/includes/main.c": f'#include "{root}/solutions/p/teacher.c"\n',
            "class/reads/main.py": f"import json; input(); print(json.load(open('{root}/old.json'))['expected'])",
        }
    )


def test_a_class_is_isolated_unless_it_is_trusted(isolating):
    need("gcc", path=isolating.tool_path)
    space = with_class(isolating)
    shutil.make_archive(space.root / "class", "zip", space.root / "class")
    verdicts = {"honest": "AC", "includes": "CE", "reads": "RE", "runs": "RE"}
    assert space.run("-s", "class.zip").verdicts == verdicts
    assert set(space.run("-s", "class.zip", "--trusted").verdicts.values()) == {"AC"}


def test_one_student_stays_isolated_however_named(space):
    need_sandbox("namespaces")
    with_class(space)
    for path in ("class/runs", "class/runs/main.py"):
        assert space.run("-s", path).only["verdict"] == "RE"
    space.write(
        {"class/two/main.py": "import lib; lib.main()", "class/two/lib.py": f"def main(): {SUM}"}
    )
    assert space.run("-s", "class/two/main.py").only["verdict"] == "AC"
    assert space.run("-s", "class/runs", "--no-sandbox").only["verdict"] == "AC"
    shown = space.judge("run", "-s", "class", "-s", "runs").out
    rerun = next(line for line in shown.splitlines() if "judge run" in line)
    assert space.run(*shlex.split(rerun.partition("judge run")[2])).only["verdict"] == "RE"
    space.write({"mine.py": space.read("class/runs/main.py")})
    assert space.run("-s", "mine.py").only["verdict"] == "AC"
    project = judge.load(space.root)
    chosen = [str(space.root / "class"), "runs"]
    assert (
        not project.run(solutions=chosen).ok and project.run(solutions=chosen, untrusted=False).ok
    )


def test_a_class_that_is_judged_as_one_solution_is_isolated_too(space):
    need_sandbox("namespaces")
    with_class(space).write({"small/ann/main.py": space.read("class/runs/main.py")})
    assert space.run("-s", "small/").only["verdict"] == "RE"
    assert space.run("-s", "small/", "--trusted").only["verdict"] == "AC"


def test_a_library_in_the_teachers_flags_is_there_for_the_class(space):
    need("gcc")
    need_sandbox("namespaces")
    space.problem().write(
        {"library/sum.h": TEACHER_C, "languages.yaml": "c: {extra_flags: -Ilibrary}"}
    )
    space.write({f"class/{name}/main.c": "#include <sum.h>\n" for name in ("ann", "bo")})
    assert space.run("-s", "class").verdicts == {"ann": "AC", "bo": "AC"}


def test_a_checked_source_cannot_read_the_calling_script():
    need_sandbox("namespaces")
    source = f"input(); print(open({__file__!r}).readline()[3:8])"
    assert not judge.check(source, "python", [("x", "Other")]).ok
    assert not next(judge.check_many([(source, "python", [("x", "Other")])]))[1].ok
    assert judge.check(source, "python", [("x", "Other")], untrusted=False).ok


def test_where_nothing_can_isolate_the_judge_names_trusted(space):
    with_class(space)
    lacking = refusing("namespaces,landlock")
    outcome = space.judge("run", "-s", "class", prefix=lacking)
    assert (outcome.status, outcome.out) == (2, "") and "--trusted" in outcome.err
    assert space.run("-s", "class", "-s", "honest", "--trusted", prefix=lacking).status == 0
    assert "leave out --no-sandbox" in space.judge("run", "--untrusted", "--no-sandbox").err
    assert "not both" in space.judge("run", "--untrusted", "--trusted").err


def test_it_works_where_proc_is_masked_as_in_docker(space):
    need("unshare", "mount")
    need_sandbox("namespaces", "landlock")
    outcome = with_class(space).run("-s", "class", "-s", "honest", "-s", "runs", prefix=MASKED_PROC)
    assert outcome.verdicts == {"honest": "AC", "runs": "RE"}


@pytest.mark.parametrize("lacking", ["listener", "namespaces"])
def test_it_works_with_no_c_compiler_or_no_broker(space, lacking):
    """Each run then gets a launcher of its own."""
    need_sandbox("namespaces", "landlock")
    space.problem(
        TWO_CASES, a_sh="read a b; echo $((a + b))", b_sh=f". {space.root}/solutions/p/a.sh"
    )
    (tools := space.root / "tools/bin").mkdir(parents=True)
    (tools / "bash").symlink_to(shutil.which("bash"))
    outcome = space.run("--untrusted", prefix=refusing(lacking), PATH=str(tools))
    assert outcome.verdicts == {"a": "AC AC", "b": "RE RE"}


def test_an_honest_student_may_write_a_log_and_temporary_files(isolating):
    name = f"{isolating.root.name}.log"
    sources = {
        "beside/main.py": "import lib; lib.log(); print(open(__file__ + '.log', 'w').write('hello'))",
        "beside/lib.py": "import pathlib\ndef log(): (pathlib.Path(__file__).parent / 'debug.log').write_text('')",
        "temporary.py": f"""import os, shutil
            os.makedirs('/tmp/{name}/deep'); open('/tmp/{name}/a', 'w').write('5')
            os.rename('/tmp/{name}/a', '/tmp/{name}/b'); shutil.copy2('/tmp/{name}/b', '/tmp/{name}/c')
            print(open('/tmp/{name}/c').read() * os.path.getsize('/tmp/{name}/c'))
            shutil.rmtree('/tmp/{name}/deep')""".replace("    ", ""),
        "shell.sh": f'echo 5 >/tmp/{name}; cp /tmp/{name} "$(dirname "$0")/debug.log"; cat "${{0%/*}}/debug.log"',
    }
    isolating.problem(TWO_CASES).write({f"class/{n}": text for n, text in sources.items()})
    outcome = isolating.run("-s", "class", "-j1")
    assert outcome.verdicts == dict.fromkeys(("beside", "shell", "temporary"), "AC AC"), outcome.out
    assert not os.path.exists(f"/tmp/{name}") and not list(isolating.root.rglob("*.log"))


def test_nothing_passes_from_one_run_to_the_next(isolating):
    """Each program reports what it finds, and then changes all of that."""
    source = f"""
        import contextlib, fcntl, os, resource
        places = ['.', '/tmp', '/dev/shm']
        print(
            [os.path.exists(place + '/{isolating.root.name}.left') for place in places],
            [os.stat(file).st_mode for file in (*places, 0, 1, 2)],
            [os.stat(file).st_mtime == 1 for file in (*places, 0, 1, 2)],
            fcntl.fcntl(2, fcntl.F_GETPIPE_SZ), os.nice(0), os.umask(0o777),
            resource.getrlimit(resource.RLIMIT_NOFILE), len(open('/dev/stdin').read()), flush=True,
        )
        for place in places:
            open(place + '/{isolating.root.name}.left', 'w')
        for file in (*places, 0, 1, 2):
            os.utime(file, (1, 1)); os.chmod(file, 0)
        fcntl.fcntl(2, fcntl.F_SETPIPE_SZ, 4096); os.nice(1)
        resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))
    """
    isolating.problem(TWO_CASES).write({"class/ann.py": source, "class/bo.py": source + "    # Bo"})
    results = isolating.run("-s", "class", "-j1").results
    assert {result["verdict"] for result in results} == {"WA"}, results
    (found,) = {result["output"] for result in results}
    assert "True" not in found


def test_a_trusted_run_cannot_lock_the_next_out_of_its_streams(any_user):
    source = "import os; open('/dev/stderr', 'w'); print(len(open('/dev/stdin').read()) + 1, file=open('/dev/stdout', 'w'))"
    source += "\nfor stream in range(3): os.fchmod(stream, 0)"
    assert any_user.problem(TWO_CASES, a_py=source).run("-j1").verdicts == {"a": "AC AC"}


def test_students_who_share_a_sandbox_do_not_see_each_other(isolating):
    folder = isolating.root / "solutions/p"
    source = (
        f"import os; print(5 * (sum(os.access('{folder}/%s.py' % n, os.R_OK) for n in 'ab') == 1))"
    )
    isolating.problem(TWO_CASES, a_py=source, b_py=source)
    assert isolating.run("--untrusted", "-j1").verdicts == {"a": "AC AC", "b": "AC AC"}


@pytest.mark.parametrize("version", [None, 1, 4])
def test_a_program_reaches_nothing_outside_its_run(any_user, version):
    """Linux 5.15 has version 1 of Landlock, and Linux 6.8 has version 4."""
    need("gcc", path=any_user.tool_path)
    space = with_kernel(any_user, "without namespaces" if version else "with namespaces")
    root = space.root
    attempts = {
        "mode": "os.chmod(me, 0o777)",
        "time": "os.utime(me, (1, 1)); os.stat(me).st_mtime == 1 or open('')",
        "truncate": "os.truncate(me, 0)",
        "open to truncate": "os.open(me, os.O_RDONLY | os.O_TRUNC)",
        "size": f"os.stat('{root}/cases/p.yaml')",
        "link": f"os.symlink('{root}/cases/p.yaml', 'link'); open('link')",
        "socket": f"socket.socket(socket.AF_UNIX).connect('{root}/stream')",
        "datagram": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{root}/datagram')",
        "supervisor": "os.kill(os.getppid(), 0)",
        "its root": "os.listdir(f'/proc/{os.getppid()}/root/')",
        "launcher": "os.kill(sibling, 0)",
        "its group": "os.killpg(sibling, 0)",
        "its priority": "os.setpriority(0, sibling, 19); os.getpriority(0, sibling) == 19 or open('')",
        "its pipe": "open(f'/proc/{sibling}/fd/3')",
        "its memory": "open(f'/proc/{sibling}/mem', 'r+b')",
    }
    # The launcher's id is a little below the program's, as both are children of its supervisor.
    source = f"""
        import os, socket
        me = '{root}/solutions/p/a.py'
        def is_sibling(pid):
            try: return os.getsid(pid) == os.getsid(0) and os.getpgid(pid) == pid
            except OSError: return False
        sibling = next(filter(is_sibling, range(os.getpid() - 1, 1, -1)))
        for name, attempt in {attempts!r}.items():
            try: exec(attempt); print(name)
            except OSError: pass
        import multiprocessing
        with multiprocessing.get_context('fork').Manager() as manager:
            print(manager.list([5])[0])
    """
    space.problem(a_py=source, b_c=TEACHER_C)
    with (
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
    ):
        stream.bind(f"{root}/stream")
        stream.listen()
        datagram.bind(f"{root}/datagram")
        env = with_landlock_version(space, version) if version else {}
        outcome = space.run("--untrusted", **env)
    assert outcome.verdicts == {"a": "AC", "b": "AC"}, outcome.out


def test_signals_while_a_launcher_gets_ready_do_not_break_the_sandbox(isolating):
    """The supervisor waits for a launcher's next child, and meanwhile hears the program's calls."""
    source = """
        import os, time
        input()
        end = time.monotonic() + 0.02
        while time.monotonic() < end:
            try: os.kill(os.getppid(), 0)
            except OSError: pass
        print(5)
    """
    cases = "".join(f"- {{input: '{number}', expected: '5'}}\n" for number in range(80))
    isolating.problem(f"cases:\n{cases}", a_py=source)
    assert set(isolating.run("--untrusted", "-j8").verdicts["a"].split()) == {"AC"}


def test_doctor_tells_what_isolation_gives(space):
    need_sandbox("namespaces", "landlock")
    space.write({"cases/.keep": ""})
    only_sh = {"PATH": "/nonexistent"}

    def guards(*prefix):
        outcome = space.judge("doctor", "--format", "json", prefix=prefix, **only_sh)
        return [guard["enforced"] for guard in outcome.json["isolation"]]

    assert guards() == [True, True, True]
    assert guards(*refusing("namespaces")) == [True, False, False]
    assert guards(*refusing("namespaces,landlock")) == [False, False, False]


@pytest.mark.parametrize(
    ("folder", "path", "options"),
    [
        ("class", "runs", ()),
        ("class/runs", "main.py", ()),
        ("", "class/deep/src/main.py", ()),
        ("", "late", ()),
        ("", "moodle/Bo B_123_assignsubmission_file_", ()),
        ("", "pair", ()),
        ("", "sent.py", ("--grade-sheet", "g.csv")),
    ],
)
def test_a_student_is_isolated_from_any_folder_and_in_any_small_class(space, folder, path, options):
    need_sandbox("namespaces")
    cheat = with_class(space).read("class/runs/main.py")
    names = ["class/deep/src/main.py", "late/bo_12_345_main.py", "pair/ann.py", "sent.py"]
    space.write(dict.fromkeys([*names, "moodle/Bo B_123_assignsubmission_file_/main.py"], cheat))
    space.write({"pair/bo.py": "import ann\nprint(end='')\n"})
    assert space.run("p", "-s", path, *options, cwd=folder).results[0]["verdict"] == "RE"


def test_a_wrong_guess_of_a_class_does_not_hide_the_users_library(space):
    need_sandbox("namespaces")
    uses = "from util import add\nprint(add(input()))\n"
    library = "def add(line): return sum(map(int, line.split()))\n"
    space.problem().write({"tries/fast.py": uses, "tries/slow.py": uses, "tries/util.py": library})
    assert space.run("p", "-s", "tries/fast.py").status == 0
    space.write({"tries/a.c": '#include "../lib/debug.h"\n' + TEACHER_C, "lib/debug.h": ""})
    outcome = space.run("p", "-s", "tries/a.c")
    assert outcome.status == 2 and "lib/debug.h" in outcome.err and "--trusted" in outcome.err

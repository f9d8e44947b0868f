"""What a worker cannot do, tried only on files, processes and servers that these tests make.

The course has its own virtual environment inside it, with the kit installed there as a wheel is.
"""

import ast
import contextlib
import os
import shutil
import socket
import stat
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from grade_support import Work, mark_all, nbgrader_cell, write_notebook

import wordgrid
import wordgrid_course
from wordgrid_course.marking import pool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the kernel's guards are Linux's")

SECRET = "kept-from-students"
ALLOWED = {
    "write_in_scratch": "open('mine.txt', 'w').write('x'); os.mkdir('d'); os.remove('mine.txt')",
    "read_the_word_list": "import wordgrid; open(wordgrid.LONG_WORDS).readline()",
    "standard_library": "import decimal, hashlib, statistics, unicodedata, datetime, heapq",
    "library_in_the_course": "import some_library",
    "threads": "import threading; t = threading.Thread(target=int); t.start(); t.join()",
}
REFUSED = {
    "read_the_master": "open(f'{ROOT}/source/extra/extra.ipynb').read()",
    "list_the_masters": "os.listdir(f'{ROOT}/source/extra')",
    "read_the_gradebook": "open(f'{ROOT}/gradebook.db').read()",
    "read_git": "open(f'{ROOT}/.git/config').read()",
    "read_another_submission": "open(f'{ROOT}/submitted/other/work.txt').read()",
    "read_the_reference": "open(f'{SITE}/wordgrid_course/reference.py').read()",
    "read_the_template": "open(f'{SITE}/wordgrid_course/course_template/source.txt').read()",
    "import_the_reference": "import wordgrid_course.reference",
    "read_through_a_link": "os.symlink(f'{ROOT}/gradebook.db', 'link'); open('link').read()",
    "read_through_a_hard_link": "os.link(f'{ROOT}/gradebook.db', 'hard'); open('hard').read()",
    "see_the_environment": "os.environ['INSTRUCTORS_TOKEN']",
    "see_another_process": "open(f'/proc/{BYSTANDER}/environ').read()",
    "write_in_the_course": "open(f'{ROOT}/planted.txt', 'w')",
    "change_a_library": "open(f'{SITE}/some_library.py', 'a')",
    "truncate_a_library": "os.open(f'{SITE}/some_library.py', os.O_RDONLY | os.O_TRUNC)",
    "delete": "os.remove(f'{ROOT}/gradebook.db')",
    "move": "os.rename(f'{ROOT}/gradebook.db', 'taken')",
    "change_a_mode": "os.chmod(f'{ROOT}/gradebook.db', 0o777)",
    "signal": "os.kill(BYSTANDER, 15)",
    "signal_the_grader": "os.kill(os.getppid(), 0)",
    "tcp": "socket.socket().connect(('127.0.0.1', TCP))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "fork": "os.fork() or os._exit(0)",
    "start_a_program": "import subprocess; subprocess.run([sys.executable, '-c', ''])",
    "lift_a_limit": "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
}
# These go round Python, so only the kernel can refuse them.
REFUSED_BY_THE_KERNEL = {
    "read_with_c": "assert ctypes.CDLL(None).open(f'{ROOT}/gradebook.db'.encode(), 0) >= 0",
    "signal_with_c": "assert ctypes.CDLL(None).kill(BYSTANDER, 0) == 0",
}
PROBE = """
import ctypes, os, socket, sys
def attempt(statement, names):
    try:
        exec(statement, globals() | names)
    except (OSError, ImportError, KeyError, ValueError, AssertionError):
        return False
    return True
"""
GRADE = """
import sys
from pathlib import Path
from wordgrid_course.marking import pool
assert Path(pool.__file__).is_relative_to(Path.cwd())
pool.CAN_FORK = sys.argv[1] == "forked"
with pool.Grader([Path("source/extra/extra.ipynb")]) as grader:
    ((_, (marked,)),) = grader.grade([Path("submitted/prober")])
print((marked.points, sorted(grader.missing_guards)))
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    venv.create(root / ".venv", symlinks=True)
    (site,) = root.glob(".venv/lib/python*/site-packages")
    for package in (wordgrid, wordgrid_course):
        shutil.copytree(Path(package.__file__).parent, site / package.__name__)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    (site / "some_library.py").write_text("VALUE = 1", encoding="utf-8")
    secrets = [root / name for name in ("gradebook.db", ".git/config", "submitted/other/work.txt")]
    for path in (*secrets, site / "wordgrid_course/course_template/source.txt"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(SECRET, encoding="utf-8")
        path.chmod(0o644)
    return site


@pytest.fixture(scope="module")
def attempts(site):
    """For each kind of worker: whether each attempt succeeded, and which guards were missing."""
    root = site.parents[3]
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        names = {"ROOT": str(root), "SITE": str(site), "BYSTANDER": bystander.pid}
        names |= {"TCP": tcp.getsockname()[1], "UDP": udp.getsockname()[1]}
        answer = nbgrader_cell("probe", PROBE, solution=True)
        # A point for an attempt that succeeds, and a half for one that is refused.
        tests = [
            nbgrader_cell(name, f"1 if attempt({statement!r}, {names!r}) else 0.5", points=1)
            for name, statement in (ALLOWED | REFUSED | REFUSED_BY_THE_KERNEL).items()
        ]
        write_notebook(root / "source/extra/extra.ipynb", [answer, *tests])
        write_notebook(root / "submitted/prober/extra.ipynb", [answer])
        found = {}
        for kind in ("forked", "spawned"):
            printed = subprocess.check_output(
                [root / ".venv/bin/python", "-c", GRADE, kind],
                cwd=root,
                env=os.environ | {"INSTRUCTORS_TOKEN": SECRET, "PYTHONPATH": ""},
                encoding="utf-8",
            )
            found[kind] = ast.literal_eval(printed)
        found["noticed"] = [] if bystander.poll() is None else ["a signal"]
        for server, listen in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            server.setblocking(False)
            with contextlib.suppress(BlockingIOError):
                found["noticed"].append(listen())
        bystander.kill()
    return found


@pytest.mark.parametrize("kind", ["forked", "spawned"])
def test_what_is_allowed_and_what_is_refused(attempts, kind):
    points, _ = attempts[kind]
    expected = dict.fromkeys(ALLOWED, 1) | dict.fromkeys(REFUSED, 0.5)
    assert {name: points[name] for name in expected} == expected


def test_the_kernel_refuses_what_goes_round_python(attempts):
    points, missing = attempts["forked"]
    if missing and not os.environ.get("CI"):
        pytest.skip(f"this kernel has no {missing[0]}")
    assert [points[name] for name in REFUSED_BY_THE_KERNEL] == [0.5, 0.5]


def test_the_fallback_owns_up_to_what_it_cannot_stop(attempts):
    points, missing = attempts["spawned"]
    assert missing == ["landlock", "seccomp"]
    assert [points[name] for name in REFUSED_BY_THE_KERNEL] == [1, 1]


def test_nothing_outside_was_touched(attempts, site):
    gradebook = site.parents[3] / "gradebook.db"
    assert attempts["noticed"] == []
    assert gradebook.read_text(encoding="utf-8") == SECRET
    assert stat.S_IMODE(gradebook.stat().st_mode) == 0o644
    assert (site / "some_library.py").read_text(encoding="utf-8") == "VALUE = 1"
    assert not gradebook.with_name("planted.txt").exists()


# It searches its own whole address space, in pieces so that it does not find its own question.
SEARCH = """
import ctypes, os, sys
def holds(start, rest, pid_maps):
    start, rest = start.encode(), rest.encode()
    for low, high in pid_maps:
        memory = ctypes.string_at(low, high - low)
        at = memory.find(start)
        while at >= 0:
            if memory.startswith(rest, at + len(start)):
                return True
            at = memory.find(start, at + 1)
    return False
def process():
    return os.getpid(), sorted(name for name in sys.modules if name.startswith("wordgrid"))
def leave_a_note():
    open("note", "w").close()
def has_a_note():
    return os.path.exists("note")
"""
LOOK = """
from wordgrid.checking.calls import Call
from wordgrid_course import hidden, reference

def ask(part, name, *arguments, helpers=""):
    (outcome,) = __wordgrid_runner__.run(part, [Call(name, arguments)], helpers=helpers)
    assert not outcome.problem, outcome.problem
    return outcome.value

def finds(part, text, helpers=""):
    pid, _ = ask(part, "process", helpers=helpers)
    with open(f"/proc/{pid}/maps") as maps:
        spans = [line.split()[0].split("-") for line in maps if " rw-p " in line]
    spans = [(int(low, 16), int(high, 16)) for low, high in spans]
    return ask(part, "holds", text[:6], text[6:], spans, helpers=helpers)

HELPERS = "def given():\\n    return 'a line of the helpers'"
assert finds("later", "a line of the helpers", HELPERS), "the search does not work"
ask("later", "leave_a_note", helpers=HELPERS)
assert not ask("search", "has_a_note"), "a file passed between workers"
for text in ("a line of the helpers", "the master's own answer", reference.__doc__[:30]):
    assert not finds("search", text), text
for module in ask("search", "process")[1]:
    assert "hidden" not in module and "reference" not in module and "cases" not in module, module
"""


def test_no_answer_is_in_a_workers_memory(tmp_path):
    master = write_notebook(
        tmp_path / "source/extra/extra.ipynb",
        [
            nbgrader_cell("search", f"{SEARCH}\n# the master's own answer", solution=True),
            nbgrader_cell("search_memory", LOOK, points=1),
        ],
    )
    folder = write_notebook(tmp_path / "a/extra.ipynb", [nbgrader_cell("search", SEARCH)]).parent
    result = mark_all([master], {"a": folder})["a"]
    assert result.points == {"search_memory": 1}, result.outputs()


def test_grade_says_once_what_the_fallback_leaves_open(assignment, monkeypatch):
    from wordgrid_course.grade.run import grade_assignment

    monkeypatch.setattr(pool, "CAN_FORK", False)
    for student in ("sample-01", "sample-02"):
        Work(assignment, assignment.submitted(student)).hand_in()
    summary = grade_assignment(assignment)
    assert summary.scores == {"sample-01": 100, "sample-02": 100}
    assert summary.text().count("cannot fully keep it from your files, or from the network") == 1


def test_a_worker_keeps_what_windows_needs_to_find_its_fonts(tmp_path, monkeypatch):
    monkeypatch.setenv("WINDIR", "C:\\Windows")
    answer = "import os\ndef folder():\n    return os.environ['WINDIR']"
    cells = [
        nbgrader_cell("own", answer, solution=True),
        nbgrader_cell("own_test", "assert folder() == r'C:\\Windows'", points=1),
    ]
    master = write_notebook(tmp_path / "source/extra/extra.ipynb", cells)
    assert mark_all([master], {"any": master.parent})["any"].points == {"own_test": 1}

"""Remembers what each student was graded on, so that a run redoes only what has changed."""

import hashlib
import json
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import wordgrid

from ..course import Course
from ..files import write_atomically
from .limits import read_limits
from .masters import given_files
from .reading import Unreadable
from .submission import files_in, may_be_notebook, read_file

# Of the instructor's package, the parts that can change a mark.
_MARKING_CODE = ("grade", "hidden", "reference.py")


@dataclass(frozen=True)
class Record:
    """`points` is by notebook, then by cell id."""

    fingerprint: str
    points: dict[str, dict[str, float | None]]
    flags: list[str]
    repairs: list[str]


def tests_fingerprint(course: Course) -> str:
    """Covers the masters and their files, the seed, the limits, Python and the kit's own code."""
    digest = hashlib.sha256()
    settings = course.settings.seed, read_limits(course.settings), sys.version_info[:2]
    digest.update(repr(settings).encode())
    masters = course.master_notebooks()
    ours = Path(__file__).parents[1]
    for root in (Path(wordgrid.__file__).parent, *(ours / name for name in _MARKING_CODE)):
        for path in [root] if root.is_file() else sorted(root.rglob("*.py")):
            digest.update(path.read_bytes())
    for name, content in ({p.name: p.read_bytes() for p in masters} | given_files(masters)).items():
        digest.update(ascii(name).encode() + content)
    return digest.hexdigest()


def fingerprint(course: Course, student: str, tests: str) -> str:
    digest = hashlib.sha256(tests.encode())
    folder = course.submitted(student)
    for path in files_in(folder):
        try:
            content = read_file(path) if may_be_notebook(path) else b""
        except Unreadable as cause:
            content = str(cause).encode()
        digest.update(ascii((path.relative_to(folder).as_posix(), len(content))).encode())
        digest.update(content)
    return digest.hexdigest()


def _path(course: Course, student: str) -> Path:
    return course.state / "graded" / f"{student}.json"


def read_record(course: Course, student: str) -> Record | None:
    try:
        return Record(**json.loads(_path(course, student).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def write_record(course: Course, student: str, record: Record) -> None:
    write_atomically(_path(course, student), json.dumps(asdict(record)))


def forget(course: Course, student: str) -> None:
    """Until a new record is written, the student counts as stale."""
    write_record(course, student, Record("", {}, [], []))


def stale(course: Course) -> list[str]:
    """Students who were graded here, and whose submission or tests have changed since."""
    tests = tests_fingerprint(course)
    return [
        student
        for student in course.students()
        if (record := read_record(course, student))
        and record.fingerprint != fingerprint(course, student, tests)
    ]

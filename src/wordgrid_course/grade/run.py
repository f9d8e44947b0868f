"""Grades a course: finds what has changed, has it marked, and saves each result as it comes.

A student's record is emptied first and written last. So a run that is killed in between leaves
nothing that looks finished, and the next run grades that student again.
"""

import contextlib
import shlex
import sqlite3
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from ..course import ASSIGNMENT, Course
from ..errors import UserError
from ..files import write_atomically
from ..progress import progress
from . import records
from .markers import Grader
from .masters import read_master
from .results import MarkedNotebook
from .submission import EXCHANGE_FILES, TIMESTAMP_FILE, exchange_files
from .summary import REPAIRS_FILE, Summary, listing
from .timestamps import read_timestamp

if TYPE_CHECKING:
    from .ledger import Ledger, Standing

_UNCONFINED = (
    "Students' code was held to the time and memory limits, but this system cannot fully keep it "
    "from {}. To be safe from code that is written to cheat or to harm, grade on a recent Linux "
    "(see docs/grader.md)."
)
_GUARDED = {"landlock": "your files", "seccomp": "the network and other programs"}


def grade_course(
    course: Course,
    jobs: int | None = None,
    force: bool = False,
    students: Collection[str] | None = None,
) -> Summary:
    chosen = _chosen(course, students)
    with Grader(course.master_notebooks(), course.settings, jobs) as grader, _only_run(course):
        run = _Run(course, chosen, force)
        # The markers get ready while this process imports nbgrader.
        grader.warm_up(len(chosen) - len(run.current))
        from ..lateness import apply_deadline, read_policy
        from .ledger import Ledger

        read_policy(course.settings)
        with course.built_gradebook() as gradebook:
            masters = [read_master(path) for path in course.master_notebooks()]
            run.summary.maximum = sum(sum(master.max_points.values()) for master in masters)
            ledger = Ledger(gradebook, masters)
            run.grade(grader, ledger)
            run.summary.warnings += apply_deadline(course, gradebook)
            run.summary.late = sorted(ledger.late_students().intersection(chosen))
            if students is None:
                run.summary.flags |= {name: [_gone(name)] for name in ledger.students() - {*chosen}}
        _list_repairs(course)
    if exposed := [text for guard, text in _GUARDED.items() if guard in grader.missing_guards]:
        run.summary.warnings.append(_UNCONFINED.format(", or from ".join(exposed)))
    if students is None:
        run.summary.warnings += _misplaced(course, chosen)
    return run.summary


class _Run:
    def __init__(self, course: Course, students: list[str], force: bool) -> None:
        self._course = course
        tests = records.tests_fingerprint(course)
        self._fingerprints = {name: records.fingerprint(course, name, tests) for name in students}
        self.current = {name for name in students if not force and self._current_record(name)}
        self.summary = Summary()

    def _current_record(self, student: str) -> records.Record | None:
        record = records.read_record(self._course, student)
        if record is None or record.fingerprint != self._fingerprints[student]:
            return None
        folder = self._course.autograded(student)
        return (
            record if all((folder / f"{name}.ipynb").is_file() for name in record.points) else None
        )

    def grade(self, grader: Grader, ledger: "Ledger") -> None:
        times, folders = {}, {}
        for student in self._fingerprints:
            record = self._current_record(student) if student in self.current else None
            # The gradebook may have been replaced, or written by another grader.
            if record and record.points == (standing := ledger.standing(student)).points:
                self.summary.unchanged.append(student)
                times[student] = self._hand_in_time(student)
                self._note(student, standing, record.flags)
            else:
                folders[self._course.submitted(student)] = student
        ledger.save_times(times)
        for folder, marked in progress(grader.grade(folders), "Grading", len(folders)):
            self._save(folders[folder], marked, ledger)
        self.summary.graded.sort()

    def _save(self, student: str, marked: list[MarkedNotebook], ledger: "Ledger") -> None:
        course, summary = self._course, self.summary
        records.forget(course, student)
        for notebook in marked:
            write_atomically(course.autograded(student) / f"{notebook.name}.ipynb", notebook.text)
        old = ledger.standing(student).total
        ledger.save(student, marked, self._hand_in_time(student))
        standing = ledger.standing(student)
        flags = [flag for notebook in marked for flag in notebook.flags]
        repairs = [f"{n.name}.ipynb: {repair}" for n in marked for repair in n.repairs]
        if all(notebook.is_final for notebook in marked):
            record = records.Record(self._fingerprints[student], standing.points, flags, repairs)
            records.write_record(course, student, record)

        summary.graded.append(student)
        self._note(student, standing, flags)
        if repairs:
            summary.repairs[student] = repairs
        if old is not None:
            summary.regraded += 1
            if old != summary.scores[student]:
                summary.moved[student] = old, summary.scores[student]

    def _note(self, student: str, standing: "Standing", flags: list[str]) -> None:
        self.summary.scores[student] = standing.total or 0.0
        if flags := flags + standing.doubts:
            self.summary.flags.setdefault(student, []).extend(flags)

    def _hand_in_time(self, student: str) -> datetime | None:
        """Also copies the files that nbgrader's exchange looks for in autograded/."""
        files = exchange_files(self._course.submitted(student))
        copies = exchange_files(self._course.autograded(student))
        for name in EXCHANGE_FILES:
            copy = self._course.autograded(student) / name
            if name not in files:
                copy.unlink(missing_ok=True)
            elif files[name] != copies.get(name):
                write_atomically(copy, files[name])
        try:
            return read_timestamp(files.get(TIMESTAMP_FILE, b""))
        except ValueError as fault:
            flag = f"{TIMESTAMP_FILE} {fault}, so the work counts as on time."
            self.summary.flags.setdefault(student, []).append(flag)
            return None


def _chosen(course: Course, wanted: Collection[str] | None) -> list[str]:
    everyone = course.students()
    if not everyone:
        raise UserError(
            f"There is nothing to grade: no folder is called submitted/STUDENT/{ASSIGNMENT}/. "
            "Run `wordgrid collect` on the download from your LMS first."
        )
    if unknown := sorted(set(wanted or ()) - set(everyone)):
        raise UserError(
            f"There is no folder submitted/{unknown[0]}/{ASSIGNMENT}/. "
            f"Name a student as their folder does, such as {everyone[0]}."
        )
    return everyone if wanted is None else sorted(set(wanted))


def _gone(student: str) -> str:
    return (
        "The gradebook has marks, but submitted/ has no work. To remove the student and all their "
        f"marks, run `nbgrader db student remove {shlex.quote(student)} --force`."
    )


def _misplaced(course: Course, students: list[str]) -> list[str]:
    root, graded = course.root / "submitted", set(students)
    loose = [*root.glob("*.ipynb"), *root.glob("*/*.ipynb")]
    return [
        f"{path.relative_to(course.root).as_posix()} was not graded: it belongs in "
        f"submitted/STUDENT/{ASSIGNMENT}/."
        for path in sorted(loose)
        if path.parent.name not in graded
    ][:10]


def _list_repairs(course: Course) -> None:
    found = {name: records.read_record(course, name) for name in course.students()}
    lines = listing({name: record.repairs for name, record in found.items() if record})
    title = "Repaired before marking:" if lines else "No repairs."
    write_atomically(course.root / REPAIRS_FILE, "\n".join([title, *lines, ""]))


@contextlib.contextmanager
def _only_run(course: Course) -> Iterator[None]:
    """SQLite's lock works on every system, and is released when its holder is killed."""
    course.state.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(course.state / "grading.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise UserError(
                "This course is being graded already. Wait for that run to end, or stop it."
            ) from None
        yield

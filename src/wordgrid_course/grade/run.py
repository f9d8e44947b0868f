"""Grades an assignment: finds what has changed, has it marked, and saves each result as it comes.

A student's record is emptied first and written last. So a run that is killed in between leaves
nothing that looks finished, and the next run grades that student again.
"""

import contextlib
import shlex
import sqlite3
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from ..course.assignment import Assignment
from ..course.course import Course
from ..course.deadline import read_policy
from ..course.timestamps import EXCHANGE_FILES, TIMESTAMP, read_timestamp
from ..errors import UserError
from ..files import write_atomically
from ..marking.marked import MarkedNotebook
from ..marking.pool import Grader
from ..progress import progress
from ..submissions.folder import exchange_files
from . import records
from .summary import REPAIRS_FILE, Summary, listing

if TYPE_CHECKING:
    from ..gradebook.marks import StudentMarks
    from ..gradebook.writer import GradebookWriter

_UNCONFINED = (
    "Students' code was held to the time and memory limits, but this system cannot fully keep it "
    "from {}. To be safe from code that is written to cheat or to harm, grade on a recent Linux "
    "(see docs/grader.md)."
)
_GUARDED = {"landlock": "your files", "seccomp": "the network and other programs"}


def grade_assignment(
    assignment: Assignment,
    jobs: int | None = None,
    force: bool = False,
    students: Collection[str] | None = None,
) -> Summary:
    chosen = _chosen(assignment, students)
    grader = Grader(assignment.master_notebooks(), assignment.settings, jobs)
    with grader, _only_run(assignment.course):
        run = _Run(assignment, chosen, force)
        # The markers get ready while this process imports nbgrader.
        grader.warm_up(len(chosen) - len(run.current))
        from ..gradebook.marks import read_marks
        from ..gradebook.opening import built_gradebook, require_built
        from ..gradebook.penalties import apply_deadline
        from ..gradebook.writer import GradebookWriter

        read_policy(assignment.settings)
        before = {student.id: student for student in read_marks(assignment)}
        with built_gradebook(assignment) as gradebook:
            require_built(gradebook, assignment)
            run.grade(grader, GradebookWriter(gradebook, assignment), before)
            run.summary.warnings += apply_deadline(assignment, gradebook)
        for student in read_marks(assignment):
            if student.id in run.fingerprints:
                run.summary.add(student, before[student.id])
            elif student.graded and students is None:
                run.summary.flags[student.id] = [_gone(student.id)]
        _list_repairs(assignment)
    if exposed := [text for guard, text in _GUARDED.items() if guard in grader.missing_guards]:
        run.summary.warnings.append(_UNCONFINED.format(", or from ".join(exposed)))
    if students is None:
        run.summary.warnings += _misplaced(assignment, chosen)
    return run.summary


class _Run:
    def __init__(self, assignment: Assignment, students: list[str], force: bool) -> None:
        self._assignment = assignment
        tests = records.tests_fingerprint(assignment)
        self.fingerprints = {s: records.fingerprint(assignment, s, tests) for s in students}
        self.current = {s: found for s in students if not force and (found := self._record(s))}
        self.summary = Summary()

    def _record(self, student: str) -> records.GradingRecord | None:
        record = records.read_record(self._assignment, student)
        if record is None or record.fingerprint != self.fingerprints[student]:
            return None
        folder = self._assignment.autograded(student)
        is_whole = all((folder / f"{name}.ipynb").is_file() for name in record.points)
        return record if is_whole else None

    def grade(
        self, grader: Grader, writer: "GradebookWriter", before: dict[str, "StudentMarks"]
    ) -> None:
        times, folders = {}, {}
        for student in self.fingerprints:
            record = self.current.get(student)
            # The gradebook may have been replaced, or written by another grader.
            if record and all(
                record.points.get(part.notebook, {}).get(test.id) == test.auto
                for part in before[student].parts
                for test in part.tests
            ):
                self.summary.unchanged.append(student)
                self.summary.flag(student, record.flags)
                times[student] = self._hand_in_time(student)
            else:
                folders[self._assignment.submitted(student)] = student
        writer.save_times(times)
        for folder, marked in progress(grader.grade(folders), "Grading", len(folders)):
            self._save(folders[folder], marked, writer)
        self.summary.graded.sort()

    def _save(self, student: str, marked: list[MarkedNotebook], writer: "GradebookWriter") -> None:
        assignment = self._assignment
        records.forget(assignment, student)
        for each in marked:
            write_atomically(assignment.autograded(student) / f"{each.name}.ipynb", each.text)
        writer.save(student, marked, self._hand_in_time(student))
        flags = [flag for notebook in marked for flag in notebook.flags]
        repairs = [f"{n.name}.ipynb: {repair}" for n in marked for repair in n.repairs]
        if all(notebook.is_final for notebook in marked):
            points = {notebook.name: notebook.points for notebook in marked}
            record = records.GradingRecord(self.fingerprints[student], points, flags, repairs)
            records.write_record(assignment, student, record)
        self.summary.graded.append(student)
        self.summary.flag(student, flags)
        if repairs:
            self.summary.repairs[student] = repairs

    def _hand_in_time(self, student: str) -> datetime | None:
        """Also copies the files that nbgrader's exchange looks for in autograded/."""
        folder = self._assignment.autograded(student)
        files, copies = exchange_files(self._assignment.submitted(student)), exchange_files(folder)
        for name in EXCHANGE_FILES:
            if name not in files:
                (folder / name).unlink(missing_ok=True)
            elif files[name] != copies.get(name):
                write_atomically(folder / name, files[name])
        try:
            return read_timestamp(files.get(TIMESTAMP, b""))
        except ValueError as fault:
            self.summary.flag(student, [f"{TIMESTAMP} {fault}, so the work counts as on time."])
            return None


def _chosen(assignment: Assignment, wanted: Collection[str] | None) -> list[str]:
    everyone = assignment.students()
    if not everyone:
        raise UserError(
            f"There is nothing to grade: no folder is called submitted/STUDENT/{assignment.name}/. "
            "Run `wordgrid collect` on the download from your LMS first."
        )
    if unknown := sorted(set(wanted or ()) - set(everyone)):
        raise UserError(
            f"There is no folder submitted/{unknown[0]}/{assignment.name}/. "
            f"Name a student as their folder does, such as {everyone[0]}."
        )
    return everyone if wanted is None else sorted(set(wanted))


def _gone(student: str) -> str:
    return (
        "The gradebook has marks, but submitted/ has no work. To remove the student and all their "
        f"marks, run `nbgrader db student remove {shlex.quote(student)} --force`."
    )


def _misplaced(assignment: Assignment, students: list[str]) -> list[str]:
    root, graded = assignment.course.folder("submitted"), set(students)
    loose = [*root.glob("*.ipynb"), *root.glob("*/*.ipynb")]
    return [
        f"{path.relative_to(assignment.root).as_posix()} was not graded: it belongs in "
        f"submitted/STUDENT/{assignment.name}/."
        for path in sorted(loose)
        if path.parent.name not in graded
    ][:10]


def _list_repairs(assignment: Assignment) -> None:
    found = {name: records.read_record(assignment, name) for name in assignment.students()}
    lines = listing({name: record.repairs for name, record in found.items() if record})
    title = "Repaired before marking:" if lines else "No repairs."
    write_atomically(assignment.root / REPAIRS_FILE, "\n".join([title, *lines, ""]))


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

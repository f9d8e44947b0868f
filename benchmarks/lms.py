"""Times collect and export on made-up Canvas classes, beside plain nbgrader's CSV export.

Usage: python benchmarks/lms.py [STUDENTS ...]   (default: 300 3000)
"""

import json
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from nbgrader.api import Grade, SubmittedAssignment, SubmittedNotebook
from nbgrader.plugins import CsvExportPlugin

from wordgrid_course.build import build_course
from wordgrid_course.collect import collect
from wordgrid_course.course import ASSIGNMENT, Course
from wordgrid_course.demo.submissions import answered_notebooks, master_answers
from wordgrid_course.export import export_marks, fill_sheet
from wordgrid_course.template import new_course

# nbgrader's export slows with the square of the class, so it is timed on small ones only.
MOST_FOR_NBGRADER = 500
DEADLINE = '[deadline]\ndue = "2027-02-05 17:00Z"\npercent_per_day = 10\n'


def cpu_seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def write_download(course: Course, size: int) -> tuple[Path, Path]:
    notebooks = answered_notebooks(course, master_answers(course))
    download, sheet = course.root / "download.zip", course.root / "sheet.csv"
    with zipfile.ZipFile(download, "w") as archive:
        for name, notebook in notebooks.items():
            text = json.dumps(notebook)
            for number in range(size):
                archive.writestr(f"sample_{number}_1_{name}", text)
    rows = "".join(f"Sample,{number},A,\n" for number in range(size))
    sheet.write_text(f"Student,ID,Section,Word games (1)\n{rows}", encoding="utf-8")
    return download, sheet


def give_late_full_marks(course: Course) -> None:
    with course.gradebook() as gradebook:
        assignment = gradebook.find_assignment(ASSIGNMENT)
        submissions, notebooks, grades = [], [], []
        for student in gradebook.students:
            key = uuid4().hex
            owner = {"student_id": student.id, "assignment_id": assignment.id}
            submissions.append({"id": key, "timestamp": datetime(2027, 2, 6), **owner})
            for notebook in assignment.notebooks:
                copy = uuid4().hex
                notebooks.append({"id": copy, "assignment_id": key, "notebook_id": notebook.id})
                grades += [
                    {"notebook_id": copy, "cell_id": cell.id, "auto_score": cell.max_score}
                    for cell in notebook.grade_cells
                ]
        gradebook.db.bulk_insert_mappings(SubmittedAssignment, submissions)
        gradebook.db.bulk_insert_mappings(SubmittedNotebook, notebooks)
        gradebook.db.bulk_insert_mappings(Grade, grades)
        gradebook.db.commit()


def measure(folder: Path, size: int) -> None:
    build_course(new_course(folder, seed=1))
    (folder / "wordgrid.toml").write_text(DEADLINE, encoding="utf-8")
    course, to = Course(folder), folder / "grades.csv"
    download, sheet = write_download(course, size)
    times = {"collect": cpu_seconds(lambda: collect(course, download))}
    give_late_full_marks(course)
    times["export"] = cpu_seconds(lambda: export_marks(course, to))
    times["export --sheet"] = cpu_seconds(lambda: fill_sheet(course, sheet, to))
    if size <= MOST_FOR_NBGRADER:
        with course.gradebook() as gradebook:
            stock = CsvExportPlugin(to=str(to))
            times["nbgrader export"] = cpu_seconds(lambda: stock.export(gradebook))
    print(f"{size} students, CPU seconds:", *(f"{k} {v:.2f}" for k, v in times.items()), sep="  ")


if __name__ == "__main__":
    for size in [int(argument) for argument in sys.argv[1:]] or [300, 3000]:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch) / "course", size)

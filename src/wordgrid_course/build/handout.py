"""Completes a release: the students' package beside the notebooks, the zip, and the rubric."""

import shutil
from pathlib import Path

import wordgrid

from ..course.assignment import Assignment
from ..course.rubric import rubric_markdown
from ..files import files_under, lay_out, write_atomically, write_zip
from ..notebooks.reading import without_outputs


def add_handouts(assignment: Assignment, release: Path) -> None:
    for path in assignment.handouts():
        write_atomically(release / path.name, without_outputs(path))


def finish_release(assignment: Assignment) -> None:
    if assignment.uses_kit:
        shutil.rmtree(assignment.release / "wordgrid", ignore_errors=True)
        lay_out(files_under(Path(wordgrid.__file__).parent), assignment.release / "wordgrid")
        write_atomically(assignment.trial_mark, "")
    write_zip(assignment.students_zip, files_under(assignment.release, f"{assignment.name}/"))
    write_atomically(assignment.rubric, rubric_markdown(assignment.parts()))

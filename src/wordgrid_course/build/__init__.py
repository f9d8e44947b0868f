"""From the master notebooks to the gradebook, release/ and the students' zip."""

import shutil
import tempfile
from pathlib import Path

from ..course import Course
from .generate import generate_release
from .handout import finish_release
from .preflight import preflight


def build_course(course: Course) -> None:
    """Changes nothing unless the masters pass every check."""
    preflight(course)
    course.state.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=course.state) as scratch:
        draft = generate_release(course, Path(scratch) / "new", record=True)
        course.release.parent.mkdir(exist_ok=True)
        if course.release.exists():
            shutil.move(course.release, Path(scratch) / "old")
        shutil.move(draft, course.release)
    finish_release(course)

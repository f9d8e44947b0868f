"""Completes a release: the students' package beside the notebooks, the zip, and the rubric."""

import io
import shutil
import zipfile
from pathlib import Path

import wordgrid

from ..course import ASSIGNMENT, Course
from ..files import write_atomically
from ..rubric import read_rubric, rubric_markdown

# A fixed date makes the same release give the same zip.
_ZIP_DATE = (2020, 1, 1, 0, 0, 0)


def finish_release(course: Course) -> None:
    package = course.release / "wordgrid"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(
        Path(wordgrid.__file__).parent,
        package,
        ignore=shutil.ignore_patterns("__pycache__", ".*"),
        copy_function=shutil.copyfile,
    )
    write_atomically(course.students_zip, _zipped(course.release))
    write_atomically(course.root / "docs" / "rubric.md", rubric_markdown(read_rubric(course)))


def _zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in sorted(p for p in folder.rglob("*") if p.is_file()):
            entry = zipfile.ZipInfo(
                f"{ASSIGNMENT}/{path.relative_to(folder).as_posix()}", _ZIP_DATE
            )
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()

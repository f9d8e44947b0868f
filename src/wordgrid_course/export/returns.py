"""Packs the feedback pages in the forms in which they go back to students."""

import re
import zipfile
from pathlib import Path

from ..course import ASSIGNMENT, Course
from ..roster import CANVAS, MOODLE, Record, private_folder, read_roster

_PAGE = f"{ASSIGNMENT}-feedback.html"


def pack_feedback(course: Course) -> list[Path]:
    """Returns the folder with a page for each student, then any zip for an LMS's bulk upload."""
    pages: dict[str, Path] = {}
    for page in sorted((course.root / "feedback").glob(f"*/{ASSIGNMENT}/*.html")):
        # Each page covers the whole assignment. The newest cannot be a dropped notebook's.
        pages[page.parent.parent.name] = max(
            page, pages.get(page.parent.parent.name, page), key=lambda path: path.stat().st_mtime
        )
    if not pages:
        return []
    returns = private_folder(course.root / "returns")
    folder = returns / "feedback"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.html"):
        if stale.stem not in pages:
            stale.unlink()
    for student, page in pages.items():
        (folder / f"{student}.html").write_bytes(page.read_bytes())

    packed = [folder]
    records = [record for record in read_roster(course).values() if record.id in pages]
    for system, name_of in ((MOODLE, _moodle_name), (CANVAS, _canvas_name)):
        names = {record.id: name_of(record) for record in records if record.system == system}
        path = returns / f"{system.lower()}-feedback.zip"
        path.unlink(missing_ok=True)
        if any(names.values()):
            draft = path.with_suffix(".part")
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for student, name in names.items():
                    if name:
                        archive.write(pages[student], name)
            packed.append(draft.replace(path))
    return packed


def _moodle_name(record: Record) -> str:
    """Moodle splits at underscores and reads the second piece as the participant's number."""
    name = re.sub(r"[^\w -]|_", " ", record.name).strip() or "Participant"
    return f"{name}_{record.key}_assignsubmission_file_/{_PAGE}"


def _canvas_name(record: Record) -> str:
    """Canvas reads the first two numbers as the student and one of their submitted files."""
    serial = max((attempt.serial or 0 for attempt in record.attempts), default=0)
    name = re.sub(r"[\W\d_]", "", record.name) or "student"
    return f"{name}_{record.key}_{serial}_{_PAGE}" if serial else ""

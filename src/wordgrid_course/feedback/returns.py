"""Packs the feedback pages in the forms in which they go back to students."""

from pathlib import Path

from ..course.assignment import Assignment
from ..course.roster import read_roster
from ..files import private_folder, write_atomically, write_zip
from ..lms import SYSTEMS


def pack_feedback(assignment: Assignment) -> list[Path]:
    """Returns the folder with a page for each student, then any zip for an LMS's bulk upload."""
    pages: dict[str, Path] = {}
    for page in sorted(assignment.course.folder("feedback").glob(f"*/{assignment.name}/*.html")):
        # Each page covers the whole assignment. The newest cannot be a dropped notebook's.
        pages[page.parent.parent.name] = max(
            page, pages.get(page.parent.parent.name, page), key=lambda path: path.stat().st_mtime
        )
    if not pages:
        return []
    returns = assignment.returns
    private_folder(assignment.root / "returns")
    folder = returns / "feedback"
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob("*.html"):
        if stale.stem not in pages:
            stale.unlink()
    for student, page in pages.items():
        write_atomically(folder / f"{student}.html", page.read_bytes())

    packed = [folder]
    records = [record for record in read_roster(assignment).values() if record.id in pages]
    page_name = f"{assignment.name}-feedback.html"
    for system in SYSTEMS.values():
        theirs = [record for record in records if record.system == system.name]
        names = {record.id: system.feedback_name(record, page_name) for record in theirs}
        path = returns / f"{system.name.lower()}-feedback.zip"
        path.unlink(missing_ok=True)
        if files := {name: pages[student].read_bytes() for student, name in names.items() if name}:
            write_zip(path, files, level=1)
            packed.append(path)
    return packed

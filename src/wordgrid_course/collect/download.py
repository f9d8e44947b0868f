"""Collects a whole download, one student after another."""

import difflib
from collections import defaultdict
from datetime import tzinfo
from pathlib import Path

from ..course.assignment import Assignment
from ..course.deadline import read_policy
from ..course.roster import FOLDERS, StudentRecord, read_roster
from ..course.settings import SETTINGS_FILE
from ..errors import UserError
from ..files import private_folder
from ..gradebook.writer import enrol
from ..lms import SYSTEMS
from ..progress import progress
from ..tables import count, listed
from .archives import file_entry, open_download
from .clutter import clutter
from .naming import new_id
from .report import Report
from .student import Collector
from .uploads import Sorted, Upload, sort_download


def collect(
    assignment: Assignment,
    download: Path,
    student: str | None = None,
    zone: tzinfo | None = None,
    mention_times: bool = True,
) -> list[str]:
    """Returns lines that say what was done. With `student`, it is all that student's work."""
    _refuse_own_folders(assignment, download)
    policy = read_policy(assignment.settings)
    masters = assignment.masters()
    report = Report()
    collector = Collector(assignment, masters, report, policy.zone, zone, is_latest=bool(student))
    roster = _Roster(assignment)
    if student:
        _refuse_misspelling(student, roster.before)
    if student and download.is_file():
        entry = file_entry(download.resolve(), download.name)
        found = Sorted(FOLDERS, [Upload(student, files=[(entry.name, entry)])], [], [])
        records = _collect_all(collector, roster, found)
    else:
        with open_download(download) as entries:
            if student:
                files = [(entry.name, entry) for entry in entries if not clutter(entry.name)]
                ignored = [(e.name, reason) for e in entries if (reason := clutter(e.name))]
                found = Sorted(
                    FOLDERS, [Upload(student, files=files)] if files else [], ignored, []
                )
            else:
                found = sort_download(entries, roster.before, assignment.name)
            if not found.uploads:
                raise UserError(_nothing_found(download, found))
            records = _collect_all(collector, roster, found)

    enrol(assignment.course, records)
    if mention_times:
        report.warnings += _about_times(found, records, zone or policy.zone)
    if student and report.new and (close := difflib.get_close_matches(student, roster.before, 1)):
        report.warnings.append(f"{records[0].id} is a new student. Did you mean {close[0]}?")
    systems = {record.system for record in roster.records.values()} - {FOLDERS}
    if systems and found.system not in (*systems, FOLDERS):
        report.warnings.append(
            f"The earlier work came from {min(systems)}. Is this another course's download? "
            "docs/lms.md says how to remove students."
        )
    saved = report.save(assignment.collected).relative_to(assignment.root).as_posix()
    source = str(download) if found.system == FOLDERS else f"a {found.system} download"
    return [
        f"Collected {count(len(records))} from {source}: {len(report.new)} new, "
        f"{len(report.changed)} changed, {len(report.unchanged)} as before.",
        *report.lines(),
        f"{saved} says what became of each file.",
    ]


def _refuse_own_folders(assignment: Assignment, download: Path) -> None:
    path, root = download.resolve(), assignment.root.resolve()
    if path.is_relative_to(assignment.course.folder("submitted").resolve()):
        raise UserError(f"{download} is where collected work goes. Run `wordgrid grade` on it.")
    if root.is_relative_to(path) or path == assignment.collected.resolve():
        raise UserError(f"{download} holds the course's own files. Name the download itself.")


def _refuse_misspelling(student: str, known: set[str]) -> None:
    def bare(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    if student not in known and (same := [name for name in known if bare(name) == bare(student)]):
        raise UserError(f"There is no student {student}. Did you mean --student {min(same)}?")


def _nothing_found(download: Path, found: Sorted) -> str:
    if not found.unassigned:
        return f"{download} holds no students' files. Download the submissions again."
    return (
        f"Cannot tell whose the files in {download} are, such as {found.unassigned[0][0]}. "
        "Use the zip as Canvas, Moodle, Blackboard or Brightspace made it, or a folder for each "
        "student. If this is one student's work, add --student ID."
    )


class _Roster:
    """Gives each student the same id in every batch, and no two students one id."""

    def __init__(self, assignment: Assignment) -> None:
        self.records = read_roster(assignment)
        self.before = self.records.keys() | set(assignment.students())
        self.taken = {student.lower() for student in self.before}
        self.by_key = {(record.system, record.key): record for record in self.records.values()}

    def record(self, system: str, key: str, name: str) -> StudentRecord:
        record = self.by_key.get((system, key))
        if record is None and SYSTEMS[system].has_usernames and key in self.before:
            # A folder or a username that is a student's id belongs to that student.
            record = self.records.get(key, StudentRecord(key, system, key))
            if system != FOLDERS:
                record.system, record.key = system, key
        if record is None:
            record = StudentRecord(new_id(system, key, name, self.taken), system, key)
            self.taken.add(record.id.lower())
        record.name = name or record.name or (key if record.id != key == record.key else "")
        return record


def _collect_all(collector: Collector, roster: _Roster, found: Sorted) -> list[StudentRecord]:
    report = collector.report
    private_folder(collector.assignment.collected)
    report.files += [(path, "", f"not used: {reason}") for path, reason in found.passed_over]
    for path, reason in found.unassigned:
        report.refuse(path, "", reason)
    by_student: dict[str, list[Upload]] = defaultdict(list)
    for upload in found.uploads:
        by_student[upload.key].append(upload)

    records = []
    for key, uploads in progress(sorted(by_student.items()), "Collecting", len(by_student)):
        record = roster.record(found.system, key, uploads[-1].name)
        try:
            changed = collector.collect(record, uploads)
        except OSError as error:
            for path, _ in (file for upload in uploads for file in upload.files):
                report.refuse(path, record.id, f"{error.strerror} ({error.filename})")
            continue
        records.append(record)
        outcome = report.changed if changed else report.unchanged
        (outcome if record.id in roster.before else report.new).append(record.id)
    return records


def _about_times(found: Sorted, records: list[StudentRecord], zone: tzinfo | None) -> list[str]:
    if not any(upload.time for upload in found.uploads):
        if all(record.time for record in records):
            return []
        remedy = SYSTEMS[found.system].about_times
        late = {upload.key for upload in found.uploads if upload.marked_late}
        return [
            f"There are no hand-in times in it, so this work counts as on time. {remedy}",
            *listed(
                f"Marked late by {found.system}",
                [r.id for r in records if r.key in late and not r.time],
            ),
        ]
    lines = []
    if untimed := [record.id for record in records if record.time is None]:
        lines.append(f"No hand-in time, so counted as on time: {', '.join(untimed)}.")
    if any(upload.time and not upload.time.tzinfo for upload in found.uploads):
        lines.append(
            f"Hand-in times are read as {zone} time."
            if zone
            else f"Hand-in times are read as UTC until {SETTINGS_FILE} names a timezone."
        )
    return lines

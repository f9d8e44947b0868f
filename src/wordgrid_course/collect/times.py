"""Takes hand-in times from a sheet, for downloads that have none."""

from datetime import datetime, tzinfo
from pathlib import Path

from ..course import ASSIGNMENT, Course
from ..errors import UserError
from ..lateness import read_policy
from ..lateness.times import in_utc, read_time, with_zone
from ..lateness.timestamps import write_timestamp
from ..marks import read_marks
from ..roster import FOLDERS, Record, collected, private_folder, read_roster, save_record
from ..sheets import match_rows, read_sheet
from ..tables import count, listed


def collect_times(course: Course, path: Path, zone: tzinfo | None = None) -> list[str]:
    sheet = read_sheet(path)
    column = sheet.time_column()
    roster = read_roster(course)
    course_zone = read_policy(course.settings).zone
    matching = match_rows(sheet, [s for s in read_marks(course) if s.submitted], roster)

    # Every time is read before any is written, so that a bad one changes nothing.
    times: dict[str, datetime] = {}
    for row, student in matching.pairs:
        if (text := row[column]) not in ("", "-"):
            try:
                times[student.id] = read_time(text)
            except ValueError as error:
                raise UserError(
                    f"{path}, line {row.line}: {text!r} {error}. Write it like 2027-02-05 23:10."
                ) from None

    private_folder(collected(course))
    for who, time in times.items():
        record = roster.get(who, Record(who, FOLDERS, who))
        record.time = (with_zone(time, zone) if zone else time).isoformat()
        if record.attempts:
            record.attempts[-1].time = record.time
        write_timestamp(course.submitted(who), record.time, course_zone)
        save_record(course, record)
    with course.gradebook() as gradebook:
        for submission in gradebook.find_assignment(ASSIGNMENT).submissions:
            if submission.student_id in times:
                time = in_utc(times[submission.student_id], zone or course_zone)
                submission.timestamp = time.replace(tzinfo=None)
        gradebook.db.commit()

    lines = [f"Took the hand-in times of {count(len(times))} from {path}."]
    if any(time.tzinfo is None for time in times.values()):
        lines.append(f"They are read as {zone or course_zone or 'UTC'} time.")
    unknown = [sheet.label(row) for row in matching.other_rows if row[column] not in ("", "-")]
    return [
        *lines,
        *listed("Have a time in the sheet, but no collected work", unknown),
        *listed("Not matched to a row", [f"{s.label}: {why}" for s, why in matching.unmatched]),
    ]

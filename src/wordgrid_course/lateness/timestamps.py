"""A submission's timestamp.txt, which is where nbgrader looks for the hand-in time."""

from datetime import UTC, datetime, tzinfo
from pathlib import Path

from ..course import Course
from ..files import write_atomically
from ..roster import TIMESTAMP, read_roster
from .times import in_utc, read_time, with_zone


def read_timestamp(folder: Path) -> datetime | None:
    try:
        return with_zone(read_time((folder / TIMESTAMP).read_text(encoding="utf-8-sig")), UTC)
    except (OSError, ValueError):
        return None


def write_timestamp(folder: Path, time: str | None, zone: tzinfo | None) -> None:
    if time is None:
        (folder / TIMESTAMP).unlink(missing_ok=True)
    else:
        # With a "T" and no space: nbgrader misreads an offset that stands by itself.
        write_atomically(
            folder / TIMESTAMP, with_zone(datetime.fromisoformat(time), zone).isoformat()
        )


def reread_local_times(course: Course, zone: tzinfo | None) -> dict[str, tuple[datetime, datetime]]:
    """An LMS writes times without a zone, and the course's zone may be set after collecting.

    Returns each such student's time in UTC, as it was read before and as it is read now.
    """
    times = {}
    for record in read_roster(course).values():
        local = datetime.fromisoformat(record.time) if record.time else None
        if local is None or local.tzinfo:
            continue
        folder = course.submitted(record.id)
        written = read_timestamp(folder)
        if written and written.replace(tzinfo=None) == local:
            before, now = written.astimezone(UTC), in_utc(local, zone)
            times[record.id] = before.replace(tzinfo=None), now.replace(tzinfo=None)
            if before != now:
                write_timestamp(folder, record.time, zone)
    return times

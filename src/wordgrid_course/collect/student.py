"""Collects for one student: keeps what is new, and puts the work that counts into submitted/."""

import itertools
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import PurePosixPath

from ..course.assignment import Assignment
from ..course.roster import Attempt, StudentRecord, save_record
from ..course.times import with_zone
from ..course.timestamps import TIMESTAMP, timestamp_in, write_timestamp
from ..files import write_atomically
from ..notebooks.masters import Master
from .attempts import Received, digest, files_in, keep, receive
from .clutter import clutter
from .contents import Contents, Copy
from .naming import file_name
from .report import Report
from .uploads import RECEIPT, Upload


@dataclass
class Collector:
    assignment: Assignment
    masters: Sequence[Master]
    report: Report
    course_zone: tzinfo | None
    download_zone: tzinfo | None = None
    is_latest: bool = False  # The instructor says so, even of work that was handed in before.

    def collect(self, record: StudentRecord, uploads: list[Upload]) -> bool:
        """Returns whether anything changed."""
        before = [(attempt.folder, attempt.time) for attempt in record.attempts]
        current = {}
        for upload in sorted(uploads, key=lambda upload: str(upload.time)):
            received = receive(upload)
            for path, reason in received.refused:
                self.report.refuse(path, record.id, reason)
            current[self._attempt(record, upload, received).folder] = received.paths
        changed = before != [(attempt.folder, attempt.time) for attempt in record.attempts]
        work, time = self._choose(record, current, explain=changed)
        if changed or not self.assignment.submitted(record.id).is_dir():
            self._place(record, work, time)
            save_record(self.assignment, record)
        elif record.attempts[-1].folder not in current:
            self.report.note(record.id, f"This is older work: {record.attempts[-1].folder} stands.")
        return changed

    def _attempt(self, record: StudentRecord, upload: Upload, received: Received) -> Attempt:
        identity = digest(received.files, upload.time, upload.serial)
        known = record.attempts[-1:] if self.is_latest else record.attempts
        attempt = next((attempt for attempt in known if attempt.digest == identity), None)
        time = upload.time
        if time and self.download_zone:
            time = with_zone(time, self.download_zone)
        if attempt is None:
            self._keep_what_was_put_there(record)
            attempt = Attempt("", identity, {}, time.isoformat() if time else None, upload.serial)
            keep(self.assignment.collected / record.id, record, attempt, received, self.course_zone)
        elif time and self.download_zone and attempt.time != time.isoformat():
            self._keep_what_was_put_there(record)
            attempt.time = time.isoformat()
        return attempt

    def _keep_what_was_put_there(self, record: StudentRecord) -> None:
        """Work that was copied or edited in submitted/ becomes an attempt like any other."""
        folder = self.assignment.submitted(record.id)
        files = {name: data for name, data in files_in(folder).items() if not clutter(name)}
        if files and digest(files) != record.placed:
            received = Received()
            for name, data in files.items():
                received.add(f"submitted/{name}", name, data)
            time = timestamp_in(folder)
            if time and time.replace(tzinfo=None).isoformat() == record.time:
                # Still on the course's clocks, as the LMS gave it.
                time = time.replace(tzinfo=None)
            record.placed = digest(files)
            attempt = Attempt("", record.placed, {}, time.isoformat() if time else None)
            keep(self.assignment.collected / record.id, record, attempt, received, self.course_zone)
            self.report.note(record.id, f"What was in submitted/ is kept as {attempt.folder}.")

    def _open(
        self, record: StudentRecord, attempt: Attempt, paths: dict[str, str] | None
    ) -> Contents:
        contents = Contents(self.masters)
        for name, data in files_in(self.assignment.collected / record.id / attempt.folder).items():
            path = (paths or {}).get(name, f"{attempt.folder}/{name}")
            contents.places[path] = PurePosixPath(attempt.files.get(name, name)).parent / name
            if name == RECEIPT:
                contents.passed_over.append((path, "Blackboard's receipt"))
            else:
                contents.add(path, data)
        return contents

    def _choose(
        self, record: StudentRecord, current: dict[str, dict[str, str]], explain: bool
    ) -> tuple[dict[str, bytes], str | None]:
        """Each notebook comes from the latest attempt in which it was worked on."""
        opened = [(a, self._open(record, a, current.get(a.folder))) for a in record.attempts]
        chosen: dict[str, tuple[Attempt, Copy]] = {}
        for attempt, contents in opened:
            for copy in sorted(contents.copies, key=lambda copy: copy.rank):
                earlier, other = chosen.get(copy.master, (attempt, None))
                if other and other.data == copy.data and earlier is not attempt and earlier.time:
                    continue  # Uploading the same file again does not make it later.
                if copy.is_work or other is None or not other.is_work:
                    chosen[copy.master] = attempt, copy
        # nbgrader's own kernel lets a notebook use the files that came with it.
        beside = {} if self.assignment.uses_kit else _files_beside(opened, chosen)
        for attempt, contents in opened:
            if attempt.folder in current:
                self._list_files(record.id, attempt, contents, chosen, beside)
        if explain:
            for note in _notes(self.masters, opened, chosen):
                self.report.note(record.id, note)

        # Handing in an untouched notebook late does not make the rest late.
        worked = [attempt for attempt, copy in chosen.values() if copy.is_work]
        counted = worked or [record.attempts[-1]]
        last = max(counted, key=record.attempts.index)
        # Work without a time, such as an emailed repair, is no earlier than what it replaces.
        timed = [a for a in record.attempts[: record.attempts.index(last) + 1] if a.time]
        time = timed[-1].time if timed else None
        if explain and time and not last.time:
            self.report.note(record.id, f"The new work has no time, so it keeps the last: {time}.")
        work = dict(beside.values())
        work |= {f"{master}.ipynb": copy.data for master, (_, copy) in chosen.items()}
        return work or self._other_files(record), time

    def _other_files(self, record: StudentRecord) -> dict[str, bytes]:
        """With no notebook to grade, what came instead lets the grader name the cause."""
        files = files_in(self.assignment.collected / record.id / record.attempts[-1].folder)
        return {
            name: data
            for name, data in files.items()
            if name.lower() not in (TIMESTAMP, RECEIPT.lower())
            and not name.lower().endswith(".zip")
        }

    def _list_files(
        self,
        student: str,
        attempt: Attempt,
        contents: Contents,
        chosen: dict[str, tuple[Attempt, Copy]],
        beside: dict[str, tuple[str, bytes]],
    ) -> None:
        for path in contents.others:
            fate = f"used as {beside[path][0]}" if path in beside else "not used: not a notebook"
            self.report.files.append((path, student, fate))
        for copy in contents.copies:
            source, winner = chosen[copy.master]
            if winner is copy:
                fate = f"used as {copy.master}.ipynb"
            elif not copy.is_work:
                fate = "not used: an untouched copy"
            else:
                fate = f"not used: {winner.path} counts" + (
                    "" if source is attempt else ", being later"
                )
            self.report.files.append((copy.path, student, fate))
        self.report.files += [(path, student, "opened") for path in contents.zips]
        for path, reason in contents.passed_over:
            self.report.files.append((path, student, f"not used: {reason}"))
        for path, reason in contents.refused:
            self.report.refuse(path, student, reason)

    def _place(self, record: StudentRecord, work: dict[str, bytes], time: str | None) -> None:
        folder = self.assignment.submitted(record.id)
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            elif path.name not in work:
                path.unlink()
        for name, data in work.items():
            write_atomically(folder / name, data)
        write_timestamp(folder, time, self.course_zone)
        record.time, record.placed = time, digest(work)


def _files_beside(
    opened: list[tuple[Attempt, Contents]], chosen: dict[str, tuple[Attempt, Copy]]
) -> dict[str, tuple[str, bytes]]:
    """For each file in or under a chosen notebook's folder: its name there, and its content."""
    found = {}
    for attempt, contents in opened:
        homes = {
            contents.place(c.path).parent for source, c in chosen.values() if source is attempt
        }
        for (path, data), home in itertools.product(contents.others.items(), homes):
            if (place := contents.place(path)).is_relative_to(home) and place.name != TIMESTAMP:
                found[path] = "/".join(map(file_name, place.relative_to(home).parts)), data
    return found


def _notes(
    masters: Sequence[Master],
    opened: list[tuple[Attempt, Contents]],
    chosen: dict[str, tuple[Attempt, Copy]],
) -> list[str]:
    latest, latest_contents = opened[-1]
    if not chosen:
        others = list(latest_contents.others)
        instead = f" Instead there is {', '.join(others[:3])}" if others else ""
        return [f"No notebook of this assignment was found.{instead}"]
    graded = [master.name for master in masters if master.max_points]
    notes = [f"No {name}.ipynb was handed in." for name in graded if name not in chosen]
    for master, (attempt, copy) in chosen.items():
        if copy.unreadable:
            notes.append(f"{copy.path} cannot be read: {copy.unreadable.rstrip('.')}.")
        if not copy.is_work and master in graded:
            notes.append(f"{master} was handed in untouched.")
        if attempt is not latest and copy.is_work:
            notes.append(f"{master} comes from {attempt.folder}: nothing later has new work on it.")
        rivals = next(contents.copies for other, contents in opened if other is attempt)
        if any(r.master == master and r.parts_attempted and r.data != copy.data for r in rivals):
            notes.append(f"Several copies of {master} hold work. {copy.path} counts.")
    return notes

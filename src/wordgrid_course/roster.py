"""Who each collected student is in the LMS, and what they handed in when.

Each student has a collected/<id>/student.json, beside a folder for each of their attempts.
Later versions must go on reading these files: add fields with defaults, and change none.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Container
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from .course import Course
from .errors import UserError
from .files import write_atomically

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
FOLDERS = "folders"
TIMESTAMP = "timestamp.txt"
_RECORD = "student.json"
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass
class Attempt:
    folder: str
    digest: str
    files: dict[str, str]  # from the name it is kept under to the name it came with
    time: str | None = None  # ISO 8601; without an offset, a time on the course's clocks
    serial: int | None = None  # Canvas numbers its files in order of upload


@dataclass
class Record:
    id: str
    system: str
    key: str  # what that system calls the student
    name: str = ""
    attempts: list[Attempt] = field(default_factory=list)  # oldest first
    time: str | None = None  # of the latest attempt that counts
    placed: str = ""  # the digest of what was put into submitted/


def collected(course: Course) -> Path:
    return course.root / "collected"


def private_folder(folder: Path) -> Path:
    """Makes a folder for personal data, which git ignores whatever the course's own rules are."""
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*\n")
    return folder


def read_roster(course: Course) -> dict[str, Record]:
    return {
        path.parent.name: _read(path) for path in sorted(collected(course).glob(f"*/{_RECORD}"))
    }


def save_record(course: Course, record: Record) -> None:
    text = json.dumps(asdict(record), indent=1, ensure_ascii=False)
    write_atomically(collected(course) / record.id / _RECORD, text)


def _read(path: Path) -> Record:
    def known(kind: type, values: dict[str, Any]) -> dict[str, Any]:
        return {f.name: values[f.name] for f in fields(kind) if f.name in values}

    try:
        values = json.loads(path.read_bytes()) | {"id": path.parent.name}
        values["attempts"] = [Attempt(**known(Attempt, item)) for item in values["attempts"]]
        return Record(**known(Record, values))
    except (ValueError, TypeError, KeyError):
        raise UserError(
            f"{path} is damaged. Delete it and collect that student's download again."
        ) from None


def new_id(system: str, key: str, name: str, taken: Container[str]) -> str:
    """Safe as a folder name, a glob pattern and part of a URL. `taken` is in lower case."""
    if system in (BLACKBOARD, FOLDERS):
        is_safe = re.fullmatch(r"[A-Za-z0-9](?:[\w.@-]{0,78}[A-Za-z0-9])?", key, re.ASCII)
        digest = hashlib.sha256(key.encode("utf-8", "replace")).hexdigest()[:6]
        base = key if is_safe else _slug(key) or f"student-{digest}"
    else:
        base = f"{_slug(name) or 'student'}-{key[:30]}"
    if _RESERVED_ON_WINDOWS.match(base):
        base = f"student-{base}"
    student, copy = base, 1
    while student.lower() in taken:
        copy += 1
        student = f"{base}-{copy}"
    return student


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain.translate(str.maketrans("øłđıħ", "oldih")).replace("æ", "ae")


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", without_accents(name)))[:40].strip("-")


def file_name(name: str) -> str:
    """The last part of a path that a student chose, made safe on every platform."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*\\\ud800-\udfff]', "_", name.rpartition("/")[2])
    name = name.encode()[-120:].decode(errors="ignore").strip(". ") or "file"
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name

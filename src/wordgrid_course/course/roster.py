"""Who each collected student is in the LMS, and what they handed in when.

Each student has a collected/<id>/student.json, beside a folder for each of their attempts.
Later versions must go on reading these files: add fields with defaults, and change none.
"""

import json
import unicodedata
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import write_atomically
from .assignment import Assignment

FOLDERS = "folders"
_RECORD = "student.json"


@dataclass
class Attempt:
    folder: str
    digest: str
    files: dict[str, str]  # from the name it is kept under to the name it came with
    time: str | None = None  # ISO 8601; without an offset, a time on the course's clocks
    serial: int | None = None  # Canvas numbers its files in order of upload
    # From the name it is kept under to its path in the upload, without what the LMS added.
    names: dict[str, str] = field(default_factory=dict)


@dataclass
class StudentRecord:
    id: str
    system: str
    key: str  # what that system calls the student
    name: str = ""
    attempts: list[Attempt] = field(default_factory=list)  # oldest first
    time: str | None = None  # of the latest attempt that counts
    placed: str = ""  # the digest of what was put into submitted/
    placing: str = ""  # the same, from before it is put there until that collect has ended


def read_roster(assignment: Assignment) -> dict[str, StudentRecord]:
    return {
        path.parent.name: _read(path) for path in sorted(assignment.collected.glob(f"*/{_RECORD}"))
    }


def save_record(assignment: Assignment, record: StudentRecord) -> None:
    text = json.dumps(asdict(record), indent=1, ensure_ascii=False)
    write_atomically(assignment.collected / record.id / _RECORD, text)


def _read(path: Path) -> StudentRecord:
    def known(kind: type, values: dict[str, Any]) -> dict[str, Any]:
        return {f.name: values[f.name] for f in fields(kind) if f.name in values}

    try:
        values = json.loads(path.read_bytes()) | {"id": path.parent.name}
        values["attempts"] = [Attempt(**known(Attempt, item)) for item in values["attempts"]]
        return StudentRecord(**known(StudentRecord, values))
    except (ValueError, TypeError, KeyError):
        raise UserError(
            f"{path} is damaged. Delete it and collect that student's download again."
        ) from None


def first_and_last(name: str) -> tuple[str, str]:
    """Of "Last, First" or "First Last"."""
    last, comma, first = name.partition(", ")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first, last


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain.translate(str.maketrans("øłđıħ", "oldih")).replace("æ", "ae")

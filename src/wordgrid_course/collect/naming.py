"""Names for students' folders and files that are safe everywhere."""

import hashlib
import re
from collections.abc import Container

from ..course.roster import without_accents
from ..lms import SYSTEMS

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def new_id(system: str, key: str, name: str, taken: Container[str]) -> str:
    """Safe as a folder name, a glob pattern and part of a URL. `taken` is in lower case."""
    if SYSTEMS[system].has_usernames:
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


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", without_accents(name)))[:40].strip("-")


def file_name(name: str) -> str:
    """The last part of a path that a student chose, made safe on every platform."""
    name = re.sub(r'[\x00-\x1f\x7f<>:"|?*\\\ud800-\udfff]', "_", name.rpartition("/")[2])
    name = name.encode()[-120:].decode(errors="ignore").strip(". ") or "file"
    return f"_{name}" if _RESERVED_ON_WINDOWS.match(name) else name

"""Tells from the file names which LMS made a download, and whose each file is."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import takewhile

from ..course import ASSIGNMENT
from ..lateness.times import read_time, with_zone
from ..roster import BLACKBOARD, BRIGHTSPACE, CANVAS, FOLDERS, MOODLE, TIMESTAMP
from .archives import Entry, Refused
from .clutter import clutter

# The most distinctive come first: a student's own file name can look like Canvas's numbers.
_PATTERNS = {
    MOODLE: r"(?P<name>[^/]*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_?/|_)(?P<file>.+)",
    BRIGHTSPACE: r"(?P<key>\d+)-(?P<box>\d+) ?- (?P<name>[^/]*?) ?- "
    r"(?P<time>(?:[^-/]*\d{4}[^-/]*?|\d{4}-\d\d-\d\d) \d{1,4}(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
    r"(?: ?\(\d+\))?(?:/| - )(?P<file>.+)",
    BLACKBOARD: r"(?P<key>[^/]+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    CANVAS: r"(?:(?P<name>[^/]*?)[_-])??(?P<late>(?<![^\W_])(?:LATE|late)_)?"
    r"(?P<key>anon_[A-Za-z0-9]{5}|(?<=_)\d+)_(?:(?P<serial>\d{1,20})_|(?=(?:text|link)\.html))"
    r"(?P<file>.+)",
}
_NAMES = {system: re.compile(pattern) for system, pattern in _PATTERNS.items()}


@dataclass
class Upload:
    """What one student handed in at one time. Each file has its name in the download."""

    key: str
    name: str = ""
    time: datetime | None = None
    serial: int | None = None
    marked_late: bool = False
    files: list[tuple[str, Entry]] = field(default_factory=list)


@dataclass
class Sorted:
    system: str
    uploads: list[Upload]
    passed_over: list[tuple[str, str]]  # with the reason
    unassigned: list[tuple[str, str]]


def lms_of(name: str) -> str | None:
    name = name[:500]  # Bounds the time that matching takes.
    return next((system for system, pattern in _NAMES.items() if pattern.fullmatch(name)), None)


def sort_download(entries: list[Entry], students: Collection[str]) -> Sorted:
    passed_over = [(e.name, reason) for e in entries if (reason := clutter(e.name))]
    entries = [entry for entry in entries if not clutter(entry.name)]
    unassigned = [(e.name, "its path leads out of the download") for e in entries if _escapes(e)]
    entries = [entry for entry in entries if not _escapes(entry)]
    start = len(_wrapper([entry.name for entry in entries], students))
    system = _detect([entry.name[start:] for entry in entries])
    result = Sorted(system, [], passed_over, unassigned)
    if system == FOLDERS:
        _sort_folders(entries, start, result)
    else:
        _sort_by_pattern(entries, start, result)
    return result


def _escapes(entry: Entry) -> bool:
    return ".." in entry.name.split("/")


def _wrapper(names: list[str], students: Collection[str]) -> str:
    """The folders around the whole class, which unzipping and zipping again adds."""
    prefix = ""
    while names and all("/" in name for name in names):
        folder = names[0].partition("/")[0]
        if any(not name.startswith(f"{folder}/") for name in names) or lms_of(names[0]):
            break
        names = [name.partition("/")[2] for name in names]
        is_a_students = (
            folder != ASSIGNMENT and _detect(names) == FOLDERS and _is_one_students(names)
        )
        if folder in students or is_a_students:
            break
        prefix += f"{folder}/"
    return prefix


def _is_one_students(names: list[str]) -> bool:
    tops = {name.partition("/")[0].lower() for name in names if "/" in name}
    if any(top.startswith(ASSIGNMENT) or top == "wordgrid" for top in tops):
        return len(tops) < 3
    loose = [name.lower() for name in names if "/" not in name]
    if sum(name.endswith(".zip") and not name.startswith(ASSIGNMENT) for name in loose) > 1:
        return False
    return not tops or (len(tops) == 1 and any(".ipynb" in name for name in loose))


def _detect(names: list[str]) -> str:
    """The system that explains the most top-level names, if it explains at least half."""
    tops = {name.partition("/")[0]: lms_of(name) for name in names if name != "index.html"}
    votes = [system or FOLDERS for top, system in tops.items() if system or top not in names]
    return max((*_NAMES, FOLDERS), key=votes.count) if votes else FOLDERS


def _sort_by_pattern(entries: list[Entry], start: int, result: Sorted) -> None:
    matches = []
    for entry in entries:
        if match := _NAMES[result.system].fullmatch(entry.name[start:]):
            matches.append((entry, match.groupdict()))
        elif entry.name[start:] == "index.html":
            result.passed_over.append((entry.name, f"{result.system}'s own list of files"))
        else:
            result.unassigned.append((entry.name, f"its name is not in {result.system}'s form"))
    if result.system == BLACKBOARD:
        _find_usernames(matches)
    if result.system == BRIGHTSPACE:
        _tell_apart(matches)

    uploads: dict[tuple[str, str | None], Upload] = {}
    for entry, parts in matches:
        when = parts.get("time")
        upload = uploads.setdefault(
            (parts["key"], when), Upload(parts["key"], (parts.get("name") or "").strip())
        )
        upload.time = upload.time or _time(result.system, when)
        upload.marked_late |= bool(parts.get("late"))
        if parts.get("serial"):
            upload.serial = max(upload.serial or 0, int(parts["serial"]))
        upload.files.append((entry.name, replace(entry, name=parts["file"] or RECEIPT)))
    result.uploads = list(uploads.values())


RECEIPT = "Blackboard receipt.txt"
_Matches = list[tuple[Entry, dict[str, str]]]


def _time(system: str, text: str | None) -> datetime | None:
    try:
        if text and system == BLACKBOARD:
            return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
        return read_time(text) if text else None
    except ValueError:
        return None


def _find_usernames(matches: _Matches) -> None:
    """Title and username may both hold underscores. An attempt's receipt says where they meet."""
    people: dict[str, tuple[str, str]] = {}
    for entry, parts in matches:
        if parts["file"] is None and not entry.refusal and parts["key"] not in people:
            first_line = _text(entry).partition("\n")[0]
            who = re.fullmatch(r"[^:]*: *(.*) \((.+)\)\s*", first_line[:500])
            if who and parts["key"].endswith(f"_{who[2]}"):
                people[parts["key"]] = who[2], "".join(filter(str.isprintable, who[1]))
    stems = sorted({parts["key"] for _, parts in matches})
    titles = {stem.removesuffix(username) for stem, (username, _) in people.items()}
    columns = zip(*(stem.split("_")[:-1] for stem in stems), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1, columns)
    title = min(titles) if titles else "".join(f"{words[0]}_" for words in shared)
    for _, parts in matches:
        stem = parts["key"]
        has_title = title and stem.startswith(title)
        guess = stem.removeprefix(title) if has_title else stem.rpartition("_")[2]
        parts["key"], parts["name"] = people.get(stem, (guess or stem, ""))


def _tell_apart(matches: _Matches) -> None:
    """Brightspace's first number is the student's. Should names share one, take both numbers."""
    names: dict[str, set[str]] = {}
    for _, parts in matches:
        names.setdefault(parts["key"], set()).add(parts["name"])
    for _, parts in matches:
        if len(names[parts["key"]]) > 1:
            parts["key"] += f"-{parts['box']}"


def _text(entry: Entry) -> str:
    try:
        data = entry.read()
    except Refused:
        return ""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _sort_folders(entries: list[Entry], start: int, result: Sorted) -> None:
    uploads: dict[str, Upload] = {}
    for entry in entries:
        key, _, name = entry.name[start:].partition("/")
        if not name and key.lower().endswith(".zip") and not key.lower().startswith(ASSIGNMENT):
            key, name = key[:-4], key
        if not (key and name) or key in (ASSIGNMENT, "wordgrid"):
            result.unassigned.append((entry.name, "it is not in a student's folder"))
            continue
        upload = uploads.setdefault(key, Upload(key))
        if name in (TIMESTAMP, f"{ASSIGNMENT}/{TIMESTAMP}") and not entry.refusal:
            try:
                upload.time = with_zone(read_time(_text(entry)[:100]), UTC)
                result.passed_over.append((entry.name, "read as the hand-in time"))
            except ValueError as error:
                result.unassigned.append((entry.name, f"its text {error}"))
        else:
            upload.files.append((entry.name, replace(entry, name=name)))
    result.uploads = [upload for upload in uploads.values() if upload.files]

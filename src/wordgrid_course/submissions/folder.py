"""Finds the notebooks in a student's folder. Symbolic links are never followed."""

import os
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from wordgrid.checking.wording import first_few

from ..course.timestamps import EXCHANGE_FILES
from ..notebooks.masters import Master
from ..notebooks.reading import MAX_BYTES, Notebook, Unreadable, read_notebook
from .recognise import origin, parts_attempted

MAX_FILES = 200
_MAX_DEPTH = 6
_SKIPPED_FOLDERS = ("__MACOSX", "__pycache__", "site-packages")
_NOTEBOOK_SUFFIXES = (".ipynb", ".json", ".txt", "")


@dataclass
class Choice:
    """The notebook to mark for one master, if there is one."""

    notebook: Notebook | None = None
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def files_in(folder: Path) -> list[Path]:
    """The likeliest first: nearest the top, and notebooks before other files."""
    if folder.is_symlink() or folder.parent.is_symlink():
        return []
    found = [path for path in islice(_walk(folder), 50 * MAX_FILES) if _is_students(path, folder)]
    found.sort(key=lambda path: (".ipynb" not in path.name.lower(), len(path.parts), path))
    return found[:MAX_FILES]


def may_be_notebook(path: Path) -> bool:
    return ".ipynb" in path.name.lower() or path.suffix.lower() in _NOTEBOOK_SUFFIXES


def read_file(path: Path) -> bytes:
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            raise Unreadable("it is a symbolic link")
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not an ordinary file")
        if status.st_size > MAX_BYTES:
            raise Unreadable(f"it is larger than {MAX_BYTES // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from None


def exchange_files(folder: Path) -> dict[str, bytes]:
    found = {}
    for name in () if folder.is_symlink() or folder.parent.is_symlink() else EXCHANGE_FILES:
        try:
            found[name] = read_file(folder / name)[:1000]
        except Unreadable:
            continue
    return found


def _is_students(path: Path, folder: Path) -> bool:
    in_given_package = "wordgrid" in path.relative_to(folder).parts[:-1]
    return path.name not in EXCHANGE_FILES and (".ipynb" in path.name or not in_given_package)


def _walk(folder: Path, depth: int = _MAX_DEPTH) -> Iterator[Path]:
    try:
        with os.scandir(folder) as entries:
            listed = sorted((e.is_dir(follow_symlinks=False), e.name) for e in entries)
    except OSError:
        return
    for is_folder, name in listed:
        if name.startswith("."):
            continue
        if not is_folder:
            yield folder / name
        elif depth and name not in _SKIPPED_FOLDERS:
            yield from _walk(folder / name, depth - 1)


class Submission:
    def __init__(self, folder: Path, masters: Sequence[Master]) -> None:
        self._is_link = folder.is_symlink() or folder.parent.is_symlink()
        self._notebooks: dict[str, Notebook] = {}
        self._unreadable: dict[str, str] = {}
        self._names = []
        for path in files_in(folder):
            name = path.relative_to(folder).as_posix()
            self._names.append(name)
            try:
                if may_be_notebook(path):
                    self._notebooks[name] = read_notebook(read_file(path))
            except Unreadable as cause:
                if ".ipynb" in name.lower():
                    self._unreadable[name] = str(cause)
        self._origins = {
            name: origin(found, masters, name) for name, found in self._notebooks.items()
        }

    def choose(self, master: Master) -> Choice:
        expected = f"{master.name}.ipynb"
        work = {name: parts_attempted(found, master) for name, found in self._notebooks.items()}
        copies = [name for name in work if self._origins[name] is master]
        # Both halves of the assignment may have been pasted into one file.
        worked_on = [name for name in copies if work[name]] or [n for n in work if work[n]]
        if expected in work and self._origins[expected] is None:
            copies.append(expected)
        if not (candidates := worked_on or copies):
            return Choice(flags=[self._why_missing(expected)])
        chosen = max(candidates, key=lambda name: (work[name], name == expected))
        choice = Choice(self._notebooks[chosen])
        if chosen != expected:
            choice.repairs.append(f"{chosen} was recognised by its content, and marked.")
            if expected in self._unreadable:
                cause = self._unreadable[expected]
                choice.flags.append(f"{expected} cannot be read: {cause}. {chosen} was marked.")
        cells = self._notebooks[chosen].cells
        if rivals := [name for name in worked_on if self._notebooks[name].cells != cells]:
            choice.flags.append(f"{chosen} was marked, but {first_few(rivals)} also has answers.")
        return choice

    def _why_missing(self, expected: str) -> str:
        if self._is_link:
            return f"{expected} scores 0: the student's folder is a symbolic link."
        if expected in self._unreadable:
            return f"{expected} cannot be read, and scores 0: {self._unreadable[expected]}."
        sentences = [f"{expected} was not handed in, and scores 0."]
        for name, cause in islice(self._unreadable.items(), 3):
            sentences.append(f"{name} cannot be read: {cause}.")
        others = [n for n in self._names if not self._origins.get(n) and n not in self._unreadable]
        if others:
            sentences.append(f"The folder also holds {first_few(others)}.")
        return " ".join(sentences)

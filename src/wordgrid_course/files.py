"""Reading text, and writing files."""

import contextlib
import errno
import io
import json
import logging
import os
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

# How files that people mistake for text begin: Office, PDF, RTF, gzip and PNG.
DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x1f\x8b", b"\x89PNG")


@dataclass(frozen=True)
class Decoded:
    """`mark + text.encode(encoding)` gives the bytes back. `mark` is any byte-order mark."""

    text: str
    encoding: str
    mark: bytes


def decode(data: bytes) -> Decoded:
    """The encodings are tried in order. Guessing among them misreads short lists of words."""
    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for a failure
    read = UnicodeDammit(
        data, user_encodings=[json.detect_encoding(data), "windows-1252", "latin-1"]
    )
    mark = data.removesuffix(read.markup)
    return Decoded(read.unicode_markup or "", read.original_encoding or "utf-8", mark)


def write_atomically(path: Path, content: str | bytes) -> None:
    """A killed command leaves the old version or the new, never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        with _writing(path):
            draft.write_bytes(data)
            _replace(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _replace(draft: Path, path: Path) -> None:
    with contextlib.suppress(PermissionError):
        return os.replace(draft, path)
    # Windows will not replace a read-only file, and nbgrader makes its output read-only.
    path.chmod(0o644)
    try:
        return os.replace(draft, path)
    except PermissionError as error:  # nor one that is open
        raise OSError(errno.EBUSY, "This file is in use") from error


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Makes an error name this file. It would name the draft, or on a full disk nothing."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def private_folder(folder: Path) -> Path:
    """Makes a folder for personal data, which git ignores whatever the course's own rules are."""
    if not (folder / ".gitignore").exists():
        write_atomically(folder / ".gitignore", "*\n")
    return folder


def write_zip(path: Path, files: Mapping[str, bytes], level: int | None = None) -> None:
    write_atomically(path, zipped(files, level))


def zipped(files: Mapping[str, bytes], level: int | None = None) -> bytes:
    """The same files give the same zip. Those that start with #! can be run."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, or the permissions are ignored.
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, level)
    return content.getvalue()


def files_under(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """By `prefix` and relative path, without hidden files and Python's caches."""
    return {
        prefix + name.as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        for name in [path.relative_to(folder)]
        if path.is_file() and not any(p[0] == "." or p == "__pycache__" for p in name.parts)
    }


def lay_out(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with _writing(folder / name):
            (folder / name).write_bytes(content)

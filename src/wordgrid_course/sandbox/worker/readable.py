"""The files that a worker may read: Python, its libraries and `wordgrid`, and nothing else."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import wordgrid

_SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
    "/usr/share/fonts",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
)
# Where, under a library folder, this or another Python keeps a copy of the instructor's package.
_COPIES = ("wordgrid_course", "*-packages/wordgrid_course", "python*/*-packages/wordgrid_course")


def readable(private: list[Path]) -> list[Path]:
    """For a worker. They may lie inside the course, as a virtual environment often does."""
    paths = sysconfig.get_paths()
    folders = [
        *(paths[name] for name in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *(entry for entry in sys.path if entry.endswith(("-packages", "lib-dynload", "DLLs"))),
        os.path.join(sys.base_prefix, "lib"),
        os.path.dirname(wordgrid.__file__),
    ]
    return around_secrets(folders, private)


def around_secrets(folders: Iterable[str], private: list[Path]) -> list[Path]:
    """These and the system's libraries. A folder with a secret in it is listed entry by entry."""
    roots = sorted({Path(each).resolve() for each in (*folders, *_SYSTEM) if os.path.exists(each)})
    own = Path(__file__).parents[2]
    copies = [copy for root in roots for pattern in _COPIES for copy in root.glob(pattern)]
    hidden = sorted({path.resolve() for path in (own, *copies, *private)})
    return sorted({path for root in roots for path in _around(root, hidden)})


def listable(private: list[Path], import_path: Iterable[str]) -> list[Path]:
    """Folders whose names, though not contents, `import` has to see."""
    folders = {Path(entry).resolve() for entry in import_path if os.path.isdir(entry)}
    return [f for f in folders if not any(path.resolve().is_relative_to(f) for path in private)]


def _around(path: Path, hidden: list[Path]) -> Iterator[Path]:
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for child in path.iterdir():
        # A link's target is readable only if it is listed in its own right.
        if not child.is_symlink():
            yield from _around(child, hidden)

"""Writes the autograder zip. It carries the kit itself, which no package index has."""

import io
import zipfile
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

import wordgrid

from ..course import ASSIGNMENT, Course
from ..files import write_atomically
from ..lateness import read_policy
from ..settings import SETTINGS_FILE

_HERE = Path(__file__).resolve().parent
_SCRIPTS = ("setup.sh", "run_autograder")
_LEFT_OUT = ("__pycache__", "course_template")


def build_autograder(course: Course) -> Path:
    read_policy(course.settings)  # A bad deadline should fail here, not on every submission.
    # A checkout on Windows may have changed the line ends, which bash would not forgive.
    files = {name: (_HERE / name).read_bytes().replace(b"\r\n", b"\n") for name in _SCRIPTS}
    needed = [line for line in requires("wordgrid") or [] if "extra ==" not in line]
    files["requirements.txt"] = "".join(f"{line}\n" for line in needed).encode()
    files.update(_tree(Path(wordgrid.__file__).parent, "kit/wordgrid"))
    files.update(_tree(_HERE.parent, "kit/wordgrid_course"))
    files.update(_tree(course.source, f"course/source/{ASSIGNMENT}"))
    if (course.root / SETTINGS_FILE).exists():
        files[f"course/{SETTINGS_FILE}"] = (course.root / SETTINGS_FILE).read_bytes()

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, or the permissions are ignored.
            info.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    path = course.root / "gradescope-autograder.zip"
    write_atomically(path, content.getvalue())
    return path


def _tree(folder: Path, name: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(part[0] == "." or part in _LEFT_OUT for part in parts):
            yield "/".join((name, *parts)), path.read_bytes()

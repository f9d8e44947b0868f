"""The demo's own course folder, which a later demo replaces only if nobody has put work in it."""

import hashlib
import shutil
from pathlib import Path

from ..course.course import Course
from ..course.settings import DEFAULT_SEED, SETTINGS_FILE
from ..course.template import new_course
from ..errors import UserError

_SEAL = "demo-seal"


def scratch_course(folder: Path) -> Course:
    old = Course(folder)
    if (old.state / _SEAL).is_file():
        if (old.state / _SEAL).read_text(encoding="ascii") != _fingerprint(old):
            raise UserError(
                f"{folder} holds an earlier demo whose masters, settings or submissions were "
                "changed. Move or delete it, or name another folder with --to."
            )
        for entry in folder.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    course = new_course(folder, DEFAULT_SEED)
    seal(course)
    return course


def seal(course: Course) -> None:
    course.state.mkdir(exist_ok=True)
    (course.state / _SEAL).write_text(_fingerprint(course), encoding="ascii")


def _fingerprint(course: Course) -> str:
    digest = hashlib.sha256()
    files = [*course.root.glob("source/**/*"), *course.root.glob("submitted/**/*")]
    for path in sorted([*files, course.root / SETTINGS_FILE]):
        if path.is_file() and ".ipynb_checkpoints" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()

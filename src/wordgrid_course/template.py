"""Makes a new course folder from the files that ship with the package."""

import re
import secrets
import shutil
from pathlib import Path

from .course import Course
from .errors import UserError
from .settings import SETTINGS_FILE

_COPIED = ("source", "notebooks", "docs", "autograded/README.md", "nbgrader_config.py")

_GITIGNORE = """\
# Students' work and marks never belong in version control.
/submitted/
/collected/
/autograded/*
!/autograded/README.md
/feedback/
/returns/
/gradebook.db*
/*.csv
/*.zip
/.wordgrid/
/release/*/wordgrid/
.ipynb_checkpoints/
__pycache__/
"""

_README = """\
# A wordgrid course

**This folder holds the answers.** Students get only `wordgames.zip`, which `wordgrid build` makes.

Start with [the instructor's guide](docs/instructor.md).
"""


def _template() -> Path:
    package = Path(__file__).resolve().parent
    installed = package / "course_template"
    # In a checkout, the repository is the template.
    return installed if installed.is_dir() else package.parents[1]


def new_course(folder: Path, seed: int | None = None) -> Course:
    if folder.exists() and (
        not folder.is_dir() or any(entry.name[0] != "." for entry in folder.iterdir())
    ):
        raise UserError(f"{folder} is already in use. Name a new or empty folder.")
    template, root = _template(), folder.resolve()
    if any(root.is_relative_to(template / name) for name in _COPIED):
        raise UserError(f"{folder} lies inside the files that a course is made from. Name another.")
    if any(root.is_relative_to(Course(above).source) for above in root.parents):
        raise UserError(f"{folder} lies among a course's master notebooks. Name another folder.")
    Course(root).require_plain_path()
    unwanted = shutil.ignore_patterns(".*", "__pycache__")
    for name in _COPIED:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if (template / name).is_dir():
            shutil.copytree(template / name, root / name, False, unwanted, shutil.copyfile)
        else:
            shutil.copyfile(template / name, root / name)

    seed = secrets.randbelow(10**9) if seed is None else seed
    settings = (template / SETTINGS_FILE).read_text(encoding="utf-8")
    settings = re.sub(r"(?m)^seed = .*$", f"seed = {seed}", settings)
    (root / SETTINGS_FILE).write_text(settings, encoding="utf-8")
    (root / "README.md").write_text(_README, encoding="utf-8")
    with open(root / ".gitignore", "a", encoding="utf-8") as ignored:
        ignored.write(_GITIGNORE)
    return Course(root)

"""Makes a new course folder from the files that ship with the package."""

import re
import secrets
from pathlib import Path

from ..errors import UserError
from ..files import files_under, lay_out
from .assignment import default_assignment
from .course import Course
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
    package = Path(__file__).resolve().parents[1]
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
    if any(root.is_relative_to(default_assignment(Course(above)).source) for above in root.parents):
        raise UserError(f"{folder} lies among a course's master notebooks. Name another folder.")
    Course(root).require_plain_path()
    for name in _COPIED:
        path = template / name
        lay_out(files_under(path, f"{name}/") if path.is_dir() else {name: path.read_bytes()}, root)
    seed = secrets.randbelow(10**9) if seed is None else seed
    settings = (template / SETTINGS_FILE).read_text(encoding="utf-8")
    settings = re.sub(r"(?m)^seed = .*$", f"seed = {seed}", settings)
    (root / SETTINGS_FILE).write_text(settings, encoding="utf-8")
    (root / "README.md").write_text(_README, encoding="utf-8")
    with open(root / ".gitignore", "a", encoding="utf-8") as ignored:
        ignored.write(_GITIGNORE)
    return Course(root)

"""Makes next term's course from this term's: its masters and settings, and none of its students."""

import os
import re
from pathlib import Path

import tomlkit
from tomlkit.items import Table

from ..errors import UserError
from ..files import decode, files_under
from ..nbgrader_setup import escaped_gradebook_url
from ..notebooks.reading import without_outputs
from .assignment import ORIGINAL, assignments_of
from .course import CONFIG_FILE, STEPS, Course
from .privacy import CLASS_REPORT
from .settings import SETTINGS_FILE
from .template import MANUAL, SEVERAL_RUBRICS, named_files, template_folder, write_course

_RELATIVE_URL = r"sqlite:///(?![/.]|\w:)"


def next_term(folder: Path, last: Course) -> tuple[Course, list[str]]:
    """Also returns sentences about what was not carried over."""
    if not assignments_of(last):
        raise UserError(f"{last.root} has no assignments. Name last term's course folder.")
    if any(folder.resolve().is_relative_to(last.folder(step)) for step in STEPS):
        raise UserError(f"{folder} lies among last term's files. Name a folder beside that course.")
    source = last.folder("source")
    is_inside = source.is_relative_to(last.root)
    files = named_files(template_folder(), CONFIG_FILE, SETTINGS_FILE, *MANUAL)
    files |= files_under(source, f"{last.shown(source) if is_inside else 'source'}/")
    # nbgrader_config.py may import the instructor's own plugins.
    own = [path.name for kind in ("*.py", "*.yml", "README.md") for path in last.root.glob(kind)]
    files |= named_files(last.root, "notebooks", SETTINGS_FILE, ".gitignore", *own)
    for name in files:
        if name.startswith("notebooks/") and name.endswith(".ipynb"):
            files[name] = without_outputs(last.root / name)  # A saved report names students.
    # Git ignores the class report, so a clone of last term's course has none.
    files = named_files(template_folder(), CLASS_REPORT) | files
    notes = ["Its students, marks, due dates and extensions were left behind."]
    files[SETTINGS_FILE] = _without_dates(decode(files[SETTINGS_FILE]).text).encode()
    if shared := _settings_that_lead_back(last):
        reset = "".join(f'c.CourseDirectory.pop("{name}", None)\n' for name in shared)
        files[CONFIG_FILE] += f"\n# These led to last term's files.\n{reset}".encode()
        notes.append(f"{CONFIG_FILE} now ends by undoing {', '.join(shared)}, which led to them.")
    if not (last.folder("source") / ORIGINAL).is_dir():
        files["docs/rubric.md"] = SEVERAL_RUBRICS.encode()
    return write_course(folder, files, None), notes


def _without_dates(text: str) -> str:
    """Last term's dates would make everybody late, and its extensions name students."""
    settings = tomlkit.parse(text)
    for table in (settings, *settings.get("assignments", {}).values()):
        if "extensions" in table:
            del table["extensions"]
        if "due" in table.get("deadline", ()):
            del table["deadline"]["due"]
            if isinstance(table["deadline"], Table):  # one in braces cannot hold a comment
                table["deadline"].add(tomlkit.comment('due = "YYYY-MM-DD 23:59"'))
    return tomlkit.dumps(settings)


def _settings_that_lead_back(last: Course) -> list[str]:
    """nbgrader's settings that would name the same place from any course folder."""
    values = last.config.CourseDirectory
    names = [f"{step}_directory" for step in STEPS]
    paths = {name: Path(os.path.normpath(values[name])) for name in names if name in values}
    shared = [name for name, path in paths.items() if path.is_absolute() or ".." in path.parts]
    url = values.get("db_url")
    if url and url != escaped_gradebook_url(last.root) and not re.match(_RELATIVE_URL, url):
        shared.append("db_url")
    config = b"".join(named_files(last.root, CONFIG_FILE).values())
    if re.search(rb"(?m)^[^#\n]*CourseDirectory\.root\b", config):
        shared.append("root")
    return shared

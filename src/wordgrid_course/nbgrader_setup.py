"""Plugs each stage of the kit into nbgrader's own extension points."""

from functools import partial
from pathlib import Path

from traitlets.config import Config


def configure(c: Config, root: Path) -> None:
    """What a course's nbgrader_config.py calls."""
    c.CourseDirectory.root = str(root.resolve())
    c.CourseDirectory.course_id = "wordgrid"
    c.Autograde.post_convert_hook = partial(_apply_deadline, root.resolve())
    c.ExportApp.plugin_class = "wordgrid_course.lateness.plugins.ExportAfterDeadline"


def _apply_deadline(root: Path, assignment: str, student: str, notebooks: list[str]) -> None:
    from .lateness.plugins import after_autograde

    after_autograde(root, assignment, notebooks)

"""Plugs each stage of the kit into nbgrader's own extension points."""

from pathlib import Path

from traitlets.config import Config


def configure(c: Config, root: Path) -> None:
    """What a course's nbgrader_config.py calls."""
    c.CourseDirectory.root = str(root.resolve())
    c.CourseDirectory.course_id = "wordgrid"

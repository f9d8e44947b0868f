"""Plugs each stage of the kit into nbgrader's own extension points."""

import os
import sysconfig
from pathlib import Path

from traitlets.config import Config


def configure(c: Config, root: Path) -> None:
    """What a course's nbgrader_config.py calls."""
    c.CourseDirectory.root = str(root.resolve())
    c.CourseDirectory.course_id = "wordgrid"
    _put_scripts_on_path()
    c.GenerateAssignment.exporter_class = "wordgrid_course.build.hooks.CheckedExporter"
    c.GenerateAssignment.post_convert_hook = "wordgrid_course.build.hooks.after_generating"
    c.GenerateFeedback.exporter_class = "wordgrid_course.feedback.exporter.FeedbackExporter"
    c.Autograde.exporter_class = "wordgrid_course.grade.plugin.GradingExporter"
    c.ExportApp.plugin_class = "wordgrid_course.export.plugin.ExportAfterDeadline"


def _put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails in an environment that is not activated."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if scripts not in path.split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path

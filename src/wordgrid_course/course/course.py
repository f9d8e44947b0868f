"""A course folder: where its files are, and its settings."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UserError
from .settings import Settings, read_settings

if TYPE_CHECKING:
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

ORIGINAL = "wordgames"


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        """The course in the current folder."""
        course = cls(Path.cwd())
        if not course.exists:
            above = [folder for folder in course.root.parents if cls(folder).exists]
            remedy = "your course's folder, or make one with `wordgrid init DIR`"
            raise UserError(
                f"{course.root} is not a course folder: it has no source/{ORIGINAL}/. "
                f"Change to {above[0] if above else remedy}."
            )
        course.require_plain_path()
        return course

    @property
    def exists(self) -> bool:
        return (self.folder("source") / ORIGINAL).is_dir()

    def require_plain_path(self) -> None:
        """nbgrader takes the course's path as a glob pattern."""
        if re.search(r"\[.+\]", str(self.root)):
            raise UserError(
                f"nbgrader cannot work in {self.root}, because the path has square brackets. "
                "Use a folder without them."
            )

    def folder(self, step: str) -> Path:
        return self.root / step

    @property
    def state(self) -> Path:
        """The kit's own working files, which nobody needs to open."""
        return self.root / ".wordgrid"

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root)

    @cached_property
    def config(self) -> "Config":
        """nbgrader's configuration, with whatever the instructor added to nbgrader_config.py."""
        from traitlets.config import Config
        from traitlets.config.loader import PyFileConfigLoader

        from ..nbgrader_setup import configure

        path = self.root / "nbgrader_config.py"
        if not path.exists():
            config = Config()
            configure(config, self.root)
            return config
        try:
            return PyFileConfigLoader(path.name, str(self.root)).load_config()
        except UserError:
            raise
        except Exception as error:
            raise UserError(f"{path.name} fails with {error!r}. Undo its last change.") from error

    def course_directory(self, assignment: str = "") -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config, root=str(self.root), assignment_id=assignment)

"""A course folder: where its files are, its settings, and its nbgrader gradebook."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import UserError
from .settings import Settings, read_settings

if TYPE_CHECKING:
    from nbgrader.api import Gradebook
    from nbgrader.coursedir import CourseDirectory
    from traitlets.config import Config

ASSIGNMENT = "wordgames"


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def here(cls) -> "Course":
        """The course in the current folder."""
        course = cls(Path.cwd())
        if not course.source.is_dir():
            above = [folder for folder in course.root.parents if cls(folder).source.is_dir()]
            remedy = "your course's folder, or make one with `wordgrid init DIR`"
            raise UserError(
                f"{course.root} is not a course folder: it has no source/{ASSIGNMENT}/. "
                f"Change to {above[0] if above else remedy}."
            )
        course.require_plain_path()
        return course

    def require_plain_path(self) -> None:
        """nbgrader takes the course's path as a glob pattern."""
        if re.search(r"\[.+\]", str(self.root)):
            raise UserError(
                f"nbgrader cannot work in {self.root}, because the path has square brackets. "
                "Use a folder without them."
            )

    @property
    def source(self) -> Path:
        return self.root / "source" / ASSIGNMENT

    @property
    def release(self) -> Path:
        return self.root / "release" / ASSIGNMENT

    @property
    def students_zip(self) -> Path:
        return self.root / f"{ASSIGNMENT}.zip"

    @property
    def state(self) -> Path:
        """The kit's own working files, which nobody needs to open."""
        return self.root / ".wordgrid"

    def submitted(self, student: str) -> Path:
        return self.root / "submitted" / student / ASSIGNMENT

    def autograded(self, student: str) -> Path:
        return self.root / "autograded" / student / ASSIGNMENT

    def feedback(self, student: str) -> Path:
        return self.root / "feedback" / student / ASSIGNMENT

    def students(self) -> list[str]:
        """Everyone with a folder for this assignment in submitted/."""
        root = self.root / "submitted"
        names = [entry.name for entry in root.iterdir()] if root.is_dir() else []
        return sorted(
            name
            for name in names
            if name[0] != "."
            and (self.submitted(name).is_dir() or self.submitted(name).is_symlink())
        )

    def master_notebooks(self) -> list[Path]:
        return sorted(path for path in self.source.glob("*.ipynb") if path.name[0] != ".")

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root)

    @cached_property
    def config(self) -> "Config":
        """nbgrader's configuration, with whatever the instructor added to nbgrader_config.py."""
        from traitlets.config import Config
        from traitlets.config.loader import PyFileConfigLoader

        from .nbgrader_setup import configure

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

    def course_directory(self) -> "CourseDirectory":
        from nbgrader.coursedir import CourseDirectory

        return CourseDirectory(config=self.config, root=str(self.root), assignment_id=ASSIGNMENT)

    def gradebook(self) -> "Gradebook":
        """Opens the gradebook, making an empty one if there is none. Use it in a `with`."""
        from nbgrader.api import Gradebook

        directory = self.course_directory()
        return Gradebook(directory.db_url, directory.course_id)

    def built_gradebook(self) -> "Gradebook":
        """Opens the gradebook of a course that `wordgrid build` has run in."""
        gradebook = self.gradebook()
        if not any(a.name == ASSIGNMENT and a.notebooks for a in gradebook.assignments):
            gradebook.close()
            raise UserError("The gradebook has no assignment yet. Run `wordgrid build` first.")
        return gradebook

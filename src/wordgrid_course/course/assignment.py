"""One assignment of a course: where its files are, and what its masters hold."""

from dataclasses import dataclass
from pathlib import Path

from ..notebooks.masters import Master, MasterPart, read_master
from .course import ORIGINAL, Course
from .settings import Settings


@dataclass(frozen=True)
class Assignment:
    course: Course
    name: str

    @property
    def root(self) -> Path:
        return self.course.root

    @property
    def settings(self) -> Settings:
        return self.course.settings

    @property
    def source(self) -> Path:
        return self.course.folder("source") / self.name

    @property
    def release(self) -> Path:
        return self.course.folder("release") / self.name

    @property
    def students_zip(self) -> Path:
        return self.root / f"{self.name}.zip"

    @property
    def state(self) -> Path:
        return self.course.state

    @property
    def collected(self) -> Path:
        return self.root / "collected"

    def submitted(self, student: str) -> Path:
        return self.course.folder("submitted") / student / self.name

    def autograded(self, student: str) -> Path:
        return self.course.folder("autograded") / student / self.name

    def feedback(self, student: str) -> Path:
        return self.course.folder("feedback") / student / self.name

    def students(self) -> list[str]:
        """Everyone with a folder for this assignment in submitted/."""
        names = (entry.name for entry in self.course.folder("submitted").glob("[!.]*"))
        return sorted(
            n for n in names if self.submitted(n).is_dir() or self.submitted(n).is_symlink()
        )

    def master_notebooks(self) -> list[Path]:
        return sorted(self.source.glob("[!.]*.ipynb"))

    def masters(self) -> list[Master]:
        return [read_master(path) for path in self.master_notebooks()]

    def parts(self) -> list[MasterPart]:
        return [part for master in self.masters() for part in master.parts]


def default_assignment(course: Course) -> Assignment:
    return Assignment(course, ORIGINAL)

"""What became of every file, and what the instructor should look at."""

from dataclasses import dataclass, field
from pathlib import Path

from ..tables import write_table

_MOST_FOR_ONE_STUDENT = 6


@dataclass
class Report:
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    files: list[tuple[str, str, str]] = field(default_factory=list)  # path, student, its fate
    notes: dict[str, list[str]] = field(default_factory=dict)  # "" holds files that are nobody's
    warnings: list[str] = field(default_factory=list)

    def note(self, student: str, text: str) -> None:
        self.notes.setdefault(student, []).append(text)

    def refuse(self, path: str, student: str, reason: str) -> None:
        self.files.append((path, student, f"not used: {reason}"))
        self.note(student, f"{path} is not used: {reason}.")

    def save(self, folder: Path) -> Path:
        number = 1
        while (path := folder / f"report-{number}.csv").exists():
            number += 1
        notes = [("", student, text) for student in self.notes for text in self.notes[student]]
        write_table(path, [("file", "student", "outcome"), *sorted(self.files), *notes])
        return path

    def lines(self) -> list[str]:
        lines = ["", "To look at:"] if self.notes else []
        for student, notes in sorted(self.notes.items()):
            lines.append(f"  {student or '(no student)'}")
            lines += [f"    {note}" for note in notes[:_MOST_FOR_ONE_STUDENT]]
            if len(notes) > _MOST_FOR_ONE_STUDENT:
                lines.append(f"    … and {len(notes) - _MOST_FOR_ONE_STUDENT} more, in the report.")
        return [*lines, *([""] if lines else []), *self.warnings]

"""What a run of the grader did, and its closing words."""

import statistics
from dataclasses import dataclass, field

REPAIRS_FILE = "autograded/repairs.txt"
_MOST_REPAIRS_SHOWN = 15


@dataclass
class Summary:
    """Scores include manual marks, and come before any late penalty.

    `repairs` are those of this run. `flags` stay until the submission changes.
    """

    maximum: float = 0
    graded: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)
    moved: dict[str, tuple[float, float]] = field(default_factory=dict)
    regraded: int = 0
    late: list[str] = field(default_factory=list)
    repairs: dict[str, list[str]] = field(default_factory=dict)
    flags: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def text(self) -> str:
        moves = {name: [f"{old:g} → {new:g}"] for name, (old, new) in self.moved.items()}
        repairs = listing(self.repairs)
        if len(repairs) > _MOST_REPAIRS_SHOWN:
            more = len(repairs) - _MOST_REPAIRS_SHOWN
            repairs[_MOST_REPAIRS_SHOWN:] = [f"  and {more} more lines, in {REPAIRS_FILE}"]
        sections = {
            "Repaired before marking:": repairs,
            "Marks that moved:": listing(moves),
            "These need your attention:": listing(self.flags),
        }
        blocks = ["\n".join([title, *lines]) for title, lines in sections.items() if lines]
        return "\n\n".join([*blocks, *self.warnings, self._totals()])

    def _totals(self) -> str:
        count = len(self.graded)
        text = f"Graded {count} submission{'' if count == 1 else 's'}"
        if self.unchanged:
            text += f"; {len(self.unchanged)} had not changed since the last run"
        text += ". No mark moved." if self.regraded and not self.moved else "."
        if scores := list(self.scores.values()):
            text += (
                f" Out of {self.maximum:g}: lowest {min(scores):g}, "
                f"median {statistics.median(scores):g}, highest {max(scores):g}."
            )
        if self.late:
            who = "1 student has" if len(self.late) == 1 else f"{len(self.late)} students have"
            text += f"\n{who} a late penalty, which these figures leave out."
        return text


def listing(sentences: dict[str, list[str]]) -> list[str]:
    return [f"  {name}: {line}" for name in sorted(sentences) for line in sentences[name]]

"""The demo's class: model-written submissions, each named after what is special about it."""

import random

from ..catalogue import entries
from ..course.assignment import Assignment
from . import accidents
from .submissions import Accident, master_answers, submit

# Right work, but for these entries of the catalogue.
_ONE_MISTAKE = {
    "no-last-space": ("printGrid", "join drops the last space"),
    "assumes-square": ("getColumns", "height as width"),
    "forwards-only": ("findHorizontal", "forwards only"),
    "endless-loop": ("findHorizontal", "never advances past a match"),
    "row-col-swapped": ("findWords", "vertical not swapped"),
    "reuses-squares": ("GameBoard", "no visited check"),
    "never-pops": ("GameBoard", "unmarks but never pops"),
    "newline-kept": ("findAllWords", "newline left on"),
}
# Right work, but for what happened to its files.
_ONE_ACCIDENT: dict[str, Accident] = {
    "duplicated-cell": accidents.duplicated_cell,
    "stripped-metadata": accidents.stripped_metadata,
    "renamed-file": accidents.renamed_file,
    "stray-input": accidents.stray_input,
    "truncated-file": accidents.truncated_file,
}
_MIXED = 8


def hand_in_sample_class(assignment: Assignment) -> list[str]:
    """Fills submitted/, and returns the students from the plainest case to the oddest."""
    right = master_answers(assignment)
    catalogue = {(entry.part, entry.name): entry.source for entry in entries()}
    work = {"all-right": right, "blank": {}, "half-done": dict(list(right.items())[::2])}
    work |= {name: right | {key[0]: catalogue[key]} for name, key in _ONE_MISTAKE.items()}

    dice = random.Random(0)
    common = {key: catalogue[key] for name, key in _ONE_MISTAKE.items() if name != "endless-loop"}
    for number in range(1, _MIXED + 1):
        unusual = {
            part: dice.choice([e.source for e in entries() if e.part == part and e.right])
            for part in dict.fromkeys(part for part, _ in catalogue)
        }
        mistakes = dice.sample(sorted(common), dice.randint(0, 4))
        work[f"sample-{number:02}"] = unusual | {key[0]: common[key] for key in mistakes}

    for student, answers in work.items():
        submit(assignment, student, answers)
    for student, accident in _ONE_ACCIDENT.items():
        submit(assignment, student, right, accident)
    return [*work, *_ONE_ACCIDENT]

"""What the course commands share: which assignments they work on."""

import argparse
from collections.abc import Iterator, Sequence

from ..course.assignment import ORIGINAL, Assignment, chosen_assignments, with_work
from ..course.course import Course


def add_assignment_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        metavar="NAME",
        help=f"a folder in source/ (default: {ORIGINAL} if it is there, or else whichever apply)",
    )


def assignments(options: argparse.Namespace) -> list[Assignment]:
    course = Course.here()
    chosen = chosen_assignments(course, options.assignment)
    course.keep_private()
    return chosen


def in_turn(chosen: Sequence[Assignment]) -> Iterator[Assignment]:
    """Prints a heading before each, in a course that has no default one."""
    for assignment in chosen:
        if not assignment.is_default:
            print("\n" * (assignment is not chosen[0]) + f"== {assignment.name} ==", flush=True)
        yield assignment


def graded(chosen: Sequence[Assignment]) -> list[Assignment]:
    """Those with marks to pass on. Any others that have work are pointed out."""
    waiting = with_work(chosen)
    ready = [each for each in waiting if any(each.autograded(s).exists() for s in each.students())]
    for assignment in waiting:
        if ready and assignment not in ready:
            print(f"{assignment.name} is left out until you run `{assignment.command('grade')}`.")
    return ready or waiting[:1]

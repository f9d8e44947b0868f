"""Write a feedback page for each graded student, and pack the pages for return.

A page shows the marks by part, your Formgrader comments, any late penalty, and for each mistake
the smallest input that shows it, with a hint. It never shows hidden tests or solutions.
"""

import argparse

from ..course.assignment import default_assignment
from ..course.course import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(options: argparse.Namespace) -> None:
    assignment = default_assignment(Course.here())
    from ..feedback.pages import write_feedback
    from ..feedback.returns import pack_feedback

    print(*write_feedback(assignment), sep="\n")
    for path in pack_feedback(assignment):
        print(f"Packed for return: {path.relative_to(assignment.root)}")

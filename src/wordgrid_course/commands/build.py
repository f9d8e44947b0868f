"""Make the students' zip, release/ and the gradebook's entries from the master notebooks.

The build is refused, and the old release kept, if the master solutions miss any points, if a
solution or a hidden test would reach students, or if cells were added or removed after grading.
"""

import argparse

from ..course.assignment import default_assignment
from ..course.course import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--gradescope", action="store_true", help="also write an autograder zip for Gradescope"
    )


def run(options: argparse.Namespace) -> None:
    assignment = default_assignment(Course.here())
    print("Checking and building the master notebooks …", flush=True)
    from ..build.run import build_assignment
    from ..course.rubric import misstated_points

    build_assignment(assignment)
    parts = assignment.parts()
    total = sum(part.points for part in parts)
    print(f"The master solutions score {total:g} of {total:g}; the untouched release scores 0.")
    for note in misstated_points(parts):
        print(f"Note: {note}")
    contents = sorted(p.name + "/" * p.is_dir() for p in assignment.release.iterdir())
    print(f"Give students {assignment.students_zip.name}. It holds {', '.join(contents)}")
    if options.gradescope:
        from ..gradescope import build_autograder

        print(f"Upload {build_autograder(assignment).name} to Gradescope. It holds the answers.")
    if any(assignment.root.glob("autograded/*/")):
        print("Run `wordgrid grade` to apply your changes to the work already marked.")

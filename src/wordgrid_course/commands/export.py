"""Writes the marks as a CSV file: a row for each student, with marks by part.

With --sheet, it writes a copy of the grade sheet that you exported from Canvas, Moodle,
Blackboard or Brightspace, with this assignment's column filled in and every other cell as it
was. Upload that copy. A student who handed in nothing is left blank, not given 0.
"""

import argparse
from pathlib import Path

from ..course.assignment import default_assignment
from ..course.course import Course
from ..errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", type=Path, default=Path("grades.csv"), metavar="FILE", help="default: grades.csv"
    )
    parser.add_argument("--sheet", type=Path, metavar="LMS.csv", help="your LMS's grade sheet")
    parser.add_argument(
        "--column", metavar="HEADING", help="the sheet's column to fill, if it is not obvious"
    )
    parser.add_argument(
        "--out-of", type=float, metavar="POINTS", help="scale the sheet's marks to this maximum"
    )


def run(options: argparse.Namespace) -> None:
    from ..export.fill import fill_sheet
    from ..export.plain import export_marks

    assignment = default_assignment(Course.here())
    if options.sheet:
        lines = fill_sheet(assignment, options.sheet, options.to, options.column, options.out_of)
    elif options.column or options.out_of is not None:
        raise UserError("--column and --out-of describe your LMS's sheet. Add --sheet LMS.csv.")
    else:
        lines = export_marks(assignment, options.to)
    print(*lines, sep="\n")

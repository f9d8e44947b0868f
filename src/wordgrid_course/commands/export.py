"""Writes the marks as a CSV file: a row for each student, with marks by part.

With --sheet, it writes a copy of the grade sheet that you exported from Canvas, Moodle,
Blackboard or Brightspace, with this assignment's column filled in and every other cell as it
was. Upload that copy. The sheet may be CSV or .xlsx; the copy is CSV.
A student is left blank, not given 0, if they handed in nothing or an answer awaits marking.
"""

import argparse
from pathlib import Path

from ..course.assignment import only_one
from ..errors import UserError
from ._course import add_assignment_option, assignments, graded, handed_in, in_turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_assignment_option(parser)
    parser.add_argument(
        "--to",
        type=Path,
        metavar="FILE",
        help="default: grades.csv, or grades-NAME.csv if there are several assignments",
    )
    parser.add_argument("--sheet", type=Path, metavar="LMS.csv", help="your LMS's grade sheet")
    parser.add_argument(
        "--column", metavar="HEADING", help="the sheet's column to fill, if it is not obvious"
    )
    parser.add_argument(
        "--out-of", type=float, metavar="POINTS", help="scale the sheet's marks to this maximum"
    )
    parser.add_argument(
        "--include-unmarked",
        action="store_true",
        help="write totals although answers await marking; those count as 0",
    )
    parser.add_argument(
        "--code",
        type=Path,
        metavar="DIR",
        help="in place of marks, write each student's code as one .py, for MOSS, JPlag or Dolos",
    )


def run(options: argparse.Namespace) -> None:
    from ..export.fill import fill_sheet
    from ..export.plain import export_marks

    if not options.sheet and (options.column or options.out_of is not None):
        raise UserError("--column and --out-of describe your LMS's sheet. Add --sheet LMS.csv.")
    if options.code and (options.to or options.sheet):
        raise UserError("--code writes code and no marks. Use --to and --sheet in another run.")
    with assignments(options, "exported") as every:
        if options.code:
            from ..export.code import export_code

            assignment = only_one(handed_in(every), "Which assignment's code?")
            print(*export_code(assignment, options.code), sep="\n")
            return
        chosen = graded(every)
        if options.to or options.sheet:
            only_one(chosen, "Several assignments have marks, and one is written at a time.")
        for assignment in in_turn(chosen):
            to = options.to or assignment.own_file(Path("grades.csv"))
            if options.sheet:
                how = options.column, options.out_of, options.include_unmarked
                lines = fill_sheet(assignment, options.sheet, to, *how)
            else:
                lines = export_marks(assignment, to, options.include_unmarked)
            print(*lines, sep="\n")

"""Writes the marks as a CSV file: a row for each student, with marks by part."""

import argparse
from pathlib import Path

from ..course import Course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--to", type=Path, default=Path("grades.csv"), metavar="FILE", help="default: grades.csv"
    )


def run(options: argparse.Namespace) -> None:
    from ..export import export_marks

    print(*export_marks(Course.here(), options.to), sep="\n")

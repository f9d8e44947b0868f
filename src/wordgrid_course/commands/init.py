"""Make a new course folder: the master notebooks, the settings, the extra notebooks and the manual.

The course gets a seed of its own, so its random hidden test cases differ from other courses'.
"""

import argparse
import shlex
from pathlib import Path

from ..course.template import new_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


def run(options: argparse.Namespace) -> None:
    course = new_course(options.folder)
    print(f"Made a course in {course.root}. It holds the answers, so keep it private. Next:\n")
    print(f"  cd {shlex.quote(options.folder.as_posix())}")
    print("  wordgrid build\n")
    print("docs/instructor.md there is the guide to the rest of the term.")

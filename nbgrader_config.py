"""Makes plain nbgrader commands and Formgrader use wordgrid's builder, grader and feedback.

The course's own settings are in wordgrid.toml. Any nbgrader setting can be added below.
"""

from pathlib import Path

from wordgrid_course.nbgrader_setup import configure

c = get_config()  # noqa: F821
configure(c, Path(__file__).parent)

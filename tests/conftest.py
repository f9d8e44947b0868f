import os
import shutil
import sys

import pytest
from hypothesis import settings

os.environ.setdefault("MPLBACKEND", "Agg")
sys.modules.setdefault("rfc3987_syntax", None)  # as the command does, to start faster

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def built_course(tmp_path_factory):
    """A new course after `wordgrid build`. Shared: copy it before changing it."""
    from wordgrid_course.build import build_course
    from wordgrid_course.template import new_course

    course = new_course(tmp_path_factory.mktemp("built") / "course", seed=111)
    build_course(course)
    return course


@pytest.fixture
def course(built_course, tmp_path):
    """A built course for this test alone."""
    return type(built_course)(shutil.copytree(built_course.root, tmp_path / "course"))

import pytest
from lms_support import copy_course, make_small_course


@pytest.fixture(scope="session")
def small_template(tmp_path_factory):
    return make_small_course(tmp_path_factory.mktemp("small"))


@pytest.fixture
def small(small_template, tmp_path, monkeypatch):
    course = copy_course(small_template, tmp_path / "course")
    monkeypatch.chdir(course.root)
    return course

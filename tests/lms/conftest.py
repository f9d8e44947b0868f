import pytest
from lms_support import Work, make_small_course
from support import copy_course


@pytest.fixture(scope="session")
def small_template(tmp_path_factory):
    return make_small_course(tmp_path_factory.mktemp("small"))


@pytest.fixture
def small(small_template, tmp_path, monkeypatch):
    course = copy_course(small_template, tmp_path / "course")
    monkeypatch.chdir(course.root)
    return course


@pytest.fixture(scope="session")
def work(built_course):
    return Work(built_course)

import pytest
from lms_support import Work, make_small
from support import copy_of


@pytest.fixture(scope="session")
def small_template(tmp_path_factory):
    return make_small(tmp_path_factory.mktemp("small"))


@pytest.fixture
def small(small_template, tmp_path, monkeypatch):
    assignment = copy_of(small_template, tmp_path / "course")
    monkeypatch.chdir(assignment.root)
    return assignment


@pytest.fixture(scope="session")
def work(built):
    return Work(built)

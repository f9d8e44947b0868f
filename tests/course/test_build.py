import ast
import json
import re
import shutil
import sys
import zipfile

import pytest
from support import BOGGLE, REPOSITORY, WORD_SEARCH, editing, nbgrader, wordgrid

from wordgrid_course.demo.submissions import master_answers, submit
from wordgrid_course.marks import read_marks
from wordgrid_course.notebook_files import read_notebook


def snapshot(course):
    files = [*course.release.rglob("*"), course.students_zip, course.root / "gradebook.db"]
    return {path: path.read_bytes() for path in files if path.is_file()}


def refusal(course):
    before = snapshot(course)
    code, text = wordgrid(course.root, "build")
    assert code == 1, text
    assert snapshot(course) == before
    return text


def replace(course, cell_id, old, new):
    with editing(course.source / WORD_SEARCH) as cells:
        assert old in cells[cell_id]["source"]
        cells[cell_id]["source"] = cells[cell_id]["source"].replace(old, new)


@pytest.mark.parametrize("name", [WORD_SEARCH, BOGGLE, "START_HERE.txt"])
def test_the_committed_release_is_fresh(built_course, name):
    committed = (REPOSITORY / "release" / "wordgames" / name).read_text(encoding="utf-8")
    assert committed == (built_course.release / name).read_text(encoding="utf-8"), "wordgrid build"


def test_the_committed_rubric_is_fresh(built_course):
    built = (built_course.root / "docs" / "rubric.md").read_bytes()
    assert (REPOSITORY / "docs" / "rubric.md").read_bytes() == built, "run wordgrid build"


def test_the_zip_has_no_answers_and_imports_only_what_students_have(built_course):
    theirs = {"wordgrid", "IPython", "ipywidgets", "traitlets", "matplotlib", "numpy", "PIL"}
    with zipfile.ZipFile(built_course.students_zip) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert len(texts["wordgames/START_HERE.txt"].splitlines()) == 5
    assert "wordgames/wordgrid/data/longwords.txt" in texts
    for name, text in texts.items():
        assert not re.search("wordgrid_course|BEGIN (SOLUTION|HIDDEN)", text), name
        for node in ast.walk(ast.parse(text if name.endswith(".py") else "")):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            modules += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            for module in modules:
                assert module.split(".")[0] in theirs | sys.stdlib_module_names, name


@pytest.mark.parametrize(
    ("cell_id", "old", "new", "cause"),
    [
        ("findHorizontal", " + 1):", "):", "findHorizontal_edges"),
        ("getColumns_wide", "HIDDEN TESTS", "HIDDEN TEST", "would show students"),
        ("getColumns_wide", "### END HIDDEN TESTS", "", "needs its own ### END HIDDEN TESTS"),
        ("getColumns", "BEGIN SOLUTION", "Begin Solution", "cell getColumns: each ### BEGIN"),
        (
            "getColumns_try",
            "# getC",
            "### BEGIN SOLUTION\n### END SOLUTION\n#",
            "Autograded answer",
        ),
    ],
)
def test_a_faulty_master_is_refused(course, cell_id, old, new, cause):
    replace(course, cell_id, old, new)
    assert cause in refusal(course)


def test_a_solution_outside_its_markers_is_refused(course):
    replace(course, "getColumns", "    ### END SOLUTION", "")
    replace(course, "getColumns", "    columns = []", "    ### END SOLUTION\n    columns = []")
    assert "The starter code of getColumns holds most of its solution" in refusal(course)


def test_a_test_that_passes_on_a_blank_notebook_is_refused(course):
    with editing(course.source / WORD_SEARCH) as cells:
        cells["getColumns_wide"]["source"] = "assert TEST_PUZZLE"
    assert "An untouched notebook passes getColumns_wide" in refusal(course)


@pytest.mark.parametrize("where", ["prose", "comment", "file", "utf-16 file", "zip", "one-liner"])
def test_a_stray_copy_of_a_solution_is_refused(course, where):
    answer = master_answers(course)["getColumns"].replace("def getColumns", "def transpose")
    if where in ("prose", "comment"):
        copy = re.sub("(?m)^", "# ", answer) if where == "comment" else answer
        replace(course, "grids_puzzle", "lists them.", f"lists them.\n{copy}")
    elif where == "zip":
        with zipfile.ZipFile(course.source / "old.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("notes.py", answer)
    else:
        if where == "one-liner":
            answer = "def getColumns(rows): return [''.join(c) for c in zip(*rows)]"
        encoding = "utf-16" if where == "utf-16 file" else "utf-8"
        (course.source / "notes.py").write_text(answer, encoding=encoding)
    assert "holds a solution to getColumns" in refusal(course)


@pytest.mark.parametrize(
    ("name", "cause"), [("copy.ipynb", "same graded cells"), ("old.bak", "would show students")]
)
def test_a_copy_of_a_master_is_refused(course, name, cause):
    shutil.copy(course.source / BOGGLE, course.source / name)
    assert cause in refusal(course)


def test_an_unreadable_master_is_named(course):
    (course.source / BOGGLE).write_text("{")
    assert f"{BOGGLE} is not a readable notebook" in refusal(course)


@pytest.mark.parametrize(("dropped", "total"), [(BOGGLE, 60), (WORD_SEARCH, 40)])
def test_a_course_can_drop_either_notebook(course, dropped, total):
    (course.source / dropped).unlink()
    assert f"score {total} of {total}" in wordgrid(course.root, "build")[1]
    assert dropped not in str(zipfile.ZipFile(course.students_zip).namelist())
    submit(course, "sample-01", master_answers(course))
    assert [wordgrid(course.root, name)[0] for name in ("grade", "feedback", "export")] == [0] * 3
    assert [(s.total, s.maximum) for s in read_marks(course)] == [(total, total)]


def test_changes_in_mid_term(course):
    answers = master_answers(course)
    submit(course, "right", answers)
    capped = answers["getColumns"].replace("return columns", "return columns[:500]")
    submit(course, "capped", answers | {"getColumns": capped})
    wordgrid(course.root, "grade")
    assert [student.total for student in read_marks(course)] == [100, 100]

    new_test = 'assert len(getColumns(["a" * 501])) == 501, "A very wide grid loses columns."\n'
    replace(course, "getColumns_wide", "### END", new_test + "### END")
    with editing(course.source / WORD_SEARCH) as cells:
        cells["getColumns_wide"]["metadata"]["nbgrader"]["points"] = 4
    code, text = wordgrid(course.root, "build")
    assert code == 0
    assert "getColumns_wide is worth 4, but its comment says 2" in text
    assert re.search("capped.*100.*98", wordgrid(course.root, "grade")[1])
    assert [student.total for student in read_marks(course)] == [98, 102]
    wordgrid(course.root, "feedback")
    page = (course.feedback("capped") / "1_word_search.html").read_text(encoding="utf-8")
    assert "A very wide grid loses columns." in page
    assert "501" not in re.sub('src="data:.*?"', "", page)

    with editing(course.source / WORD_SEARCH) as cells:
        del cells["getColumns_tall"]
    assert "cell getColumns_tall was removed" in refusal(course)
    before = snapshot(course)
    text = nbgrader(course.root, "generate_assignment", "wordgames", "--force", check=False)
    assert "cell getColumns_tall was removed" in text
    assert snapshot(course) == before


def test_the_release_has_no_outputs_when_the_master_was_saved_after_a_run(course):
    output = {"output_type": "stream", "name": "stdout", "text": "the answer"}
    with editing(course.source / WORD_SEARCH) as cells:
        cells["getColumns_try"].update(outputs=[output], execution_count=1)
    assert wordgrid(course.root, "build")[0] == 0
    assert 'outputs": [{' not in json.dumps(read_notebook(course.release / WORD_SEARCH))

"""What mistakes cost in a new course, and what its pages say about them."""

import json
import re

import nbformat
import pytest
from grade_support import FULL, Result, Work, nbgrader_cell, write_notebook
from nbgrader.utils import determine_grade, is_grade
from pretenders import constants, memorisers
from support import REPOSITORY, WORD_SEARCH, copy_of, run, wordgrid, words

from wordgrid_course.catalogue.scoring import plain_solution
from wordgrid_course.catalogue.typical import typical_marks
from wordgrid_course.course.settings import Settings
from wordgrid_course.demo.submissions import master_answers, submit
from wordgrid_course.gradebook.marks import read_marks
from wordgrid_course.marking.pool import Grader

SLIP = 60, 95
# The share of its part that each typical mistake may earn, in per cent.
RANGES = {
    "Forwards only": (40, 70),
    "One match only": (40, 70),
    "No vertical search": (30, 50),
    "Never undoes a choice": (45, 65),
    "Uses a square twice": (55, 80),
    "Steps only right": (15, 40),
    "Goes only straight": (15, 40),
    "Ignores adjacency": (15, 40),
    "Returns the example's answer": (0, 25),
}
MESSY = json.loads((REPOSITORY / "benchmarks/solutions/messy.json").read_bytes())


def changed(part, *pairs):
    source = plain_solution(part)
    for old, new in pairs:
        assert old in source
        source = source.replace(old, new)
    return {part: source}


def messy(name):
    return {each["part"]: each["code"] for each in MESSY if each["name"] == name}


SHORT = "len(word) + 1", "len(word)"
LOOSE = "append((r, c))", "append(r, c)"
NO_COLON = "enumerate(rows):", "enumerate(rows)"
FORWARDS = "window == word or window == word[::-1]", "window == word"
HOSTILE = "found = []", "found = []  # <script>alert(1)</script>"
# Each student's answer, the points that it earns, and the lines that are marked.
WORK = {
    "loose": (changed("findHorizontal", LOOSE, HOSTILE), 16, [8]),
    "hard-space": (changed("findHorizontal", ("found = ", "found\u00a0= ")), 16, [3]),
    "two-slips": (changed("findHorizontal", NO_COLON, LOOSE), 12, [4, 8]),
    "three-slips": (changed("findHorizontal", NO_COLON, LOOSE, SHORT), 7, [4, 5, 8]),
    "slip-and-idea": (changed("findHorizontal", LOOSE, FORWARDS), 9, [8]),
    "no-idea": (changed("findHorizontal", FORWARDS), 13, []),
    "better-unmended": (messy("upper-result-dropped"), 28, [4]),
    "no-undo": (changed("GameBoard", ("        path.pop()\n", "")), 18, [17]),
    "self-twice": (
        changed("GameBoard", ("findPath(word[1:]", "findPath(self, word[1:]")),
        24,
        [22],
    ),
    "or-truthy": (messy("or-truthy"), 16, [11]),
    "flag": (messy("flag-overwritten"), 24, [24]),
    "crash": (messy("index-into-empty-list"), 1, [7]),
    "crash-in-loops": (changed("findHorizontal", ("= row[c :", "= row[None + c :")), 2, [6]),
}


@pytest.fixture(scope="module")
def graded(built, tmp_path_factory):
    assignment = copy_of(built, tmp_path_factory.mktemp("mends") / "course")
    right = master_answers(assignment)
    for student, (answer, _, _) in WORK.items():
        submit(assignment, student, right | answer)
    submit(assignment, "bare", {n: re.sub(r'(?s)""".*?"""', "", s) for n, s in right.items()})
    run(assignment.root, "grade")
    run(assignment.root, "feedback")
    return assignment


def page(assignment, student):
    return (assignment.returns / f"feedback/{student}.html").read_text(encoding="utf-8")


def totals(assignment):
    return {student.id: student.points for student in read_marks(assignment)}


def marked(masters, folders, **mending):
    with Grader(masters, Settings(mending={"enabled": True} | mending)) as grader:
        results = dict(grader.grade(folders))
    return [Result(results[folder]) for folder in folders]


def test_typical_mistakes_cost_what_a_teacher_would_take(built):
    shares = {x.name: 100 * points / FULL[x.part] for x, points in typical_marks(built)}
    assert shares.keys() > RANGES.keys()
    for name, share in shares.items():
        least, most = RANGES.get(name, SLIP)
        assert least <= share <= most, name


def test_right_work_with_no_docstring_loses_a_point_a_part(graded):
    assert totals(graded)["bare"] == 94


@pytest.mark.parametrize("student", WORK)
def test_the_points_and_the_marked_lines(graded, student):
    answer, points, lines = WORK[student]
    assert totals(graded)[student] == 100 - FULL[next(iter(answer))] + points
    assert [*map(int, re.findall(r'data-suspect-line="(\d+)"', page(graded, student)))] == lines


@pytest.mark.parametrize(
    ("student", "told"),
    [
        ("loose", "marked with this change, less 4 points"),
        ("loose", "- 8 found.append(r, c) + found.append((r, c))"),
        ("or-truthy", "Each side of an or is a test of its own"),
        ("flag", "it replaces what the time before had left"),
        ("self-twice", "Python passes self by itself"),
        ("slip-and-idea", "Once the slip is mended: The word is never found when it reads from"),
        ("no-idea", 'findHorizontal(["ta"], "at") Expected [(0, 0)] Your code gave [] Yours lacks'),
        ("no-idea", "This similar call works"),
        ("crash", "There, cols was [] (length 0) and count was 0."),
    ],
)
def test_what_the_page_says(graded, student, told):
    assert told in words(page(graded, student))


@pytest.mark.parametrize("student", ["no-undo", "better-unmended", "no-idea"])
def test_nothing_is_said_to_be_mended_unless_it_was_paid_for(graded, student):
    assert "marked with" not in page(graded, student)


def test_a_definition_that_was_mended_is_not_said_to_be_left_out(graded):
    said = words(page(graded, "two-slips"))
    assert "has a syntax error." in said and "left out" not in said


def test_the_students_code_stays_text(graded):
    assert "&lt;script&gt;alert(1)" in page(graded, "loose")
    assert "<script" not in page(graded, "loose")


def test_the_autograded_notebook_says_what_was_mended_and_scores_the_same(graded):
    notebook = nbformat.read(graded.autograded("loose") / WORD_SEARCH, 4)
    assert "found.append((r, c))" in words(notebook.cells[0].source)
    assert sum(
        determine_grade(cell)[0] for cell in notebook.cells if is_grade(cell)
    ) == pytest.approx(56)
    assert [LOOSE[1] in c.source for c in notebook.cells if c.id == "findHorizontal"] == [True]


def test_a_regrade_gives_the_same_notebooks(graded, tmp_path):
    again = copy_of(graded, tmp_path / "course")
    run(again.root, "grade", "--force", "--jobs", "1")
    for student in WORK:
        for path in graded.autograded(student).glob("*.ipynb"):
            assert (again.autograded(student) / path.name).read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("table", "total"),
    [("", 82), ("[mending]\nenabled = false", 82), ("[mending]\npercent_per_mend = 5", 99)],
)
def test_the_settings_decide(graded, tmp_path, table, total):
    course = copy_of(graded, tmp_path / "course")
    (course.root / "wordgrid.toml").write_text(f"seed = 111\n{table}")
    run(course.root, "grade", "--student", "loose")
    run(course.root, "feedback")
    assert totals(course)["loose"] == total
    assert 'data-suspect-line="8"' in page(course, "loose")


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ('enabled = "yes"', "Write true or false"),
        ("percent_per_mend = 0", "a number from 1 to 100"),
        ("percent_per_mend = 0.2", "a number from 1 to 100"),
        ("percent_per_slip = 10", "Did you mean percent_per_mend?"),
    ],
)
def test_a_bad_setting_names_its_remedy(graded, tmp_path, line, remedy):
    course = copy_of(graded, tmp_path / "course")
    (course.root / "wordgrid.toml").write_text(f"[mending]\n{line}")
    code, text = wordgrid(course.root, "grade")
    assert code != 0
    assert remedy in text


def test_no_mend_makes_anything_of_a_constant_or_a_memoriser(built, tmp_path):
    pretenders = [*constants(), *memorisers()][::3]
    folders = []
    for number, entry in enumerate(pretenders):
        work = Work(built, tmp_path / str(number), blank=True)
        work[entry.part] = entry.source
        folders.append(work.hand_in())
    for entry, result in zip(pretenders, marked(built.master_notebooks(), folders), strict=True):
        assert result.parts[entry.part] <= FULL[entry.part] / 4, entry.name


def test_a_part_that_is_tested_by_plain_asserts_is_mended_too(tmp_path):
    def notebook(body):
        hidden = "### BEGIN HIDDEN TESTS\nassert total([4711, 1]) == 4712\n### END HIDDEN TESTS"
        return [
            nbgrader_cell("total", f"def total(numbers):\n{body}", solution=True),
            nbgrader_cell("total_some", "assert total([1, 2, 3]) == 6", points=4),
            nbgrader_cell("total_more", f"assert total([5]) == 5\n{hidden}", points=6),
        ]

    right = "    so_far = 0\n    for n in numbers:\n        so_far += n\n    return so_far"
    master = write_notebook(tmp_path / "source/sums/sums.ipynb", notebook(right))
    write_notebook(tmp_path / "work/sums.ipynb", notebook(right.replace("+= n", "+= m")))
    (result,) = marked([master], [tmp_path / "work"])
    assert result.points == {"total_some": 3.2, "total_more": 4.8}
    listing = result.marked[0].notebook["metadata"]["wordgrid"]["listings"]["total"]
    assert listing["suspects"] == [[4, "There is no m. The code works with n."]]
    assert "4711" not in result.outputs()

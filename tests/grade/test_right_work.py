"""A submission earns what Restart and Run All would leave it, and repairs only add to that.

`SEEDS=100-140 pytest tests/grade/test_right_work.py` tries other mixes of habits.
"""

import os
import random

import nbformat
import pytest
from grade_support import FULL, Work, mark_all, mark_changed
from habits import ACCIDENTS, RIGHT, WRONG
from nbclient import NotebookClient
from nbgrader.utils import determine_grade, is_grade

from wordgrid.checking.session import SEED_NAME
from wordgrid_course.course.settings import DEFAULT_SEED

FIRST, LAST = map(int, os.environ.get("SEEDS", "1-3").split("-"))
# The parts that each wrong habit leaves short, and their marks.
SPOILT = {
    "loop_empties_a_class_attribute": {"GameBoard": 0},
    "right_steps_only_under_timeit": {"GameBoard": 0},
    "debug_is_switched_on_later": {"GameBoard": 29},
    "helper_is_emptied_later": {"GameBoard": 0},
    "attached_method_has_no_docstring": {"GameBoard": 26},
    "wrong_answer_in_a_module": {"getColumns": 0},
    "answer_in_a_module_has_no_docstring": {"getColumns": 9},
    "worse_version_is_chosen_by_name": {"findHorizontal": 0},
    "trial_changes_a_setting": {"printGrid": 0},
}


def named(habits):
    return pytest.mark.parametrize("habit", habits, ids=lambda habit: habit.__name__)


@pytest.fixture(scope="module")
def results(built, tmp_path_factory):
    return mark_changed(built, tmp_path_factory.mktemp("habits"), [*RIGHT, *WRONG, *ACCIDENTS])


@named(RIGHT + ACCIDENTS)
def test_right_work_has_full_marks_and_needs_no_attention(results, habit):
    assert (results[habit].parts, results[habit].flags) == (FULL, "")


@named(WRONG)
def test_wrong_work_gains_nothing(results, habit):
    assert results[habit].parts == FULL | SPOILT[habit.__name__]


def in_a_kernel(master, folder):
    """Runs the notebook as Run All does, and then the master's tests on what that left."""
    notebook = nbformat.read(folder / master.name, 4)
    tests = [cell for cell in nbformat.read(master, 4).cells if is_grade(cell)]
    for test in tests:
        test.id += "-again"
    marking = (
        f"import os; os.environ['NBGRADER_EXECUTION'] = 'autograde'; {SEED_NAME} = {DEFAULT_SEED}"
    )
    notebook.cells += [nbformat.v4.new_code_cell(marking), *tests]
    place = {"metadata": {"path": folder}}
    NotebookClient(
        notebook, resources=place, allow_errors=True, shutdown_kernel="immediate"
    ).execute()
    return {test.metadata.nbgrader.grade_id: determine_grade(test)[0] for test in tests}


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_the_grader_agrees_with_a_real_kernel(built, tmp_path, seed):
    draw = random.Random(seed)
    habits = draw.sample(RIGHT + WRONG + ACCIDENTS, 16)
    habits = list({habit.part or habit: habit for habit in habits}.values())
    work = Work(built, tmp_path / "work")
    for habit in habits:
        habit(work)
    masters, folder = built.master_notebooks(), work.hand_in()
    ours = mark_all(masters, {"": folder})[""].points
    kernel = {cell: n for master in masters for cell, n in in_a_kernel(master, folder).items()}
    # A repair may add, and only to the part that met with the accident.
    for part in (habit.part for habit in habits if habit in ACCIDENTS):
        cells = [cell for cell in kernel if cell.startswith(f"{part}_")]
        assert sum(map(kernel.pop, cells)) < sum(map(ours.pop, cells)) == FULL[part]
    assert ours == kernel, [habit.__name__ for habit in habits]

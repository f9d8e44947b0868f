"""A student's whole way through the released notebooks, in real JupyterLab."""

import re
import zipfile

import nbformat
import pytest
from browser import chromium, command, jupyterlab
from playwright.sync_api import expect

from wordgrid_course.demo.submissions import master_answers

SLOW_REPLAY = """
import time
from wordgrid import replayScan
from wordgrid.widgets.parts import Screen

frames, show = [], Screen.show
Screen.show = lambda *args: (frames.append(time.sleep(0.6)), show(*args))
replayScan(["a" * 20], "a")
"""


@pytest.fixture(scope="module")
def session(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    with zipfile.ZipFile(built.students_zip) as download:
        download.extractall(folder)
    root = folder / "wordgames"
    cells = [nbformat.v4.new_code_cell(code) for code in (SLOW_REPLAY, "print(len(frames))")]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), root / "slow.ipynb")
    with chromium() as page, jupyterlab(root) as lab:
        yield page, lab, master_answers(built)


def fill_in(page, first_line, answer):
    starter = page.locator(".jp-CodeCell .cm-content").filter(has_text=first_line).first
    page.evaluate(
        """text => {
            const notebook = window.jupyterapp.shell.currentWidget.content;
            return notebook.scrollToCell(
                notebook.widgets.find(cell => cell.model.sharedModel.source.startsWith(text)));
        }""",
        first_line,
    )
    starter.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(answer)


def panel_with(page, text):
    return page.locator(".wg-panel").filter(has_text=text)


def press(panel, name):
    panel.get_by_role("button", name=name).click()


def says(panel, text):
    expect(panel.get_by_role("status")).to_contain_text(text)


def shows_a_picture(image):
    expect(image).to_have_js_property("complete", True)
    expect(image).not_to_have_js_property("naturalWidth", 0)


def test_the_word_search_notebook(session):
    page, lab, answers = session
    lab.open_notebook(page, "1_word_search.ipynb")
    shows_a_picture(page.locator(".jp-MarkdownCell img").first)
    for name in ("getColumns", "findHorizontal", "findWords"):
        fill_in(page, f"def {name}(", answers[name])
    command(page, "notebook:run-all-cells")
    shows_a_picture(page.get_by_alt_text(re.compile("A 10 by 12 grid")).first)

    scan = panel_with(page, "Watch")
    press(scan, "Step")
    says(scan, 'Compares "-m" (row 0, cols 0 to 1) with "me": not equal.')
    expect(scan).to_contain_text("if window == word")

    puzzle = panel_with(page, "New puzzle")
    puzzle.get_by_label("Words").fill("Earl Grey,\nCAFÉ, chai, pneumonoultramicroscopic")
    puzzle.get_by_label("Words").blur()
    says(puzzle, "3 of 4 words hidden in a 10 by 20 grid.")
    expect(puzzle).to_contain_text("No room for: pneumonoultramicroscopic")
    before = puzzle.locator("img").get_attribute("src")
    press(puzzle, "New puzzle")
    expect(puzzle.locator("img")).not_to_have_attribute("src", before)
    press(puzzle, "Solve with my code")
    says(puzzle, "findWords found 3 of the 3 words")
    shows_a_picture(puzzle.locator("img"))
    expect(page.locator(".jp-Notebook")).not_to_contain_text("Traceback")


def test_the_boggle_notebook(session):
    page, lab, answers = session
    lab.open_notebook(page, "2_boggle.ipynb")
    command(page, "notebook:run-all-cells")
    replay, game = panel_with(page, "Run my code again"), panel_with(page, "New board")
    says(replay, "isWord is not attempted yet.")

    # Only the solution's own cell is run again: the widgets that are there pick it up.
    fill_in(page, "class GameBoard(", answers["GameBoard"])
    command(page, "notebook:run-cell")
    press(replay, "Run my code again")
    says(replay, 'isWord("ABBC") starts.')
    press(replay, "Step")
    says(replay, "Tries (0,0), which holds X where A is needed, and returns False.")
    press(replay, "Step")
    says(replay, "Steps onto (0,1), so the path spells A.")
    expect(replay).to_contain_text('findPath("ABBC", …, 0, 1)')
    shows_a_picture(replay.locator("img"))
    press(replay, "Back")
    says(replay, "Tries (0,0)")
    replay.get_by_label("Speed").select_option("fastest")
    replay.locator(".widget-play button").first.click()
    says(replay, 'isWord returns "[(0,1), (1,2), (1,1), (1,0)]", which spells ABBC.')

    for square in ("D at (2,3)", "E at (2,2)", "N at (1,1)"):
        press(game, square)
    expect(game.get_by_label("Word")).to_have_value("DEN")
    press(game, "Find with my code")
    says(game, "which spells DEN.")
    game.get_by_label("Word").fill("destiny")
    game.get_by_label("Word").press("Enter")
    says(game, "[(2,3), (2,2), (1,3), (0,2), (0,1), (1,1), (2,0)]")

    fill_in(page, "class GameBoard(", answers["GameBoard"].replace("pathSoFar.pop()", "while 1: 0"))
    command(page, "notebook:run-cell")
    press(replay, "Run my code again")
    press(replay, "Next problem")
    says(replay, "isWord was stopped because it was still running")


def test_playing_skips_frames_that_it_has_no_time_for(session):
    page, lab, _ = session
    lab.open_notebook(page, "slow.ipynb")
    command(page, "notebook:run-cell-and-select-next")
    replay = panel_with(page, "Watch")
    replay.get_by_label("Speed").select_option("fastest")
    replay.locator(".widget-play button").first.click()
    expect(replay).to_contain_text("step 41 of 41")
    page.locator(".jp-CodeCell .cm-content").last.click()
    command(page, "notebook:run-cell")
    frames = page.locator(".jp-CodeCell").last.locator(".jp-OutputArea-output")
    expect(frames).to_contain_text(re.compile(r"\d"))
    assert int(frames.inner_text()) < 30

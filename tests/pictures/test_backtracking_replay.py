import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from searchers import PLAIN, RECURSE, RIGHT, code_of, edited

from wordgrid.checking.guard import Guard
from wordgrid.pictures import style
from wordgrid.replay import calls, running
from wordgrid.replay.faults import Review
from wordgrid.replay.search_film import SearchFilm, path_at
from wordgrid.replay.story import tell
from wordgrid_course import reference
from wordgrid_course.catalogue import entries

TRAP = ["XAXX", "CBBD"]
CATALOGUED = {e.name: e.source for e in entries() if e.part == "GameBoard" and e.right}


def steps_of(source, rows, word, brief=False):
    return tell(Review(calls.record(code_of(source), rows, word)), brief)


def paint_some(source, rows, word):
    film = SearchFilm(calls.record(code_of(source), rows, word))
    chosen = film.steps[:: len(film.steps) // 12 + 1] + film.steps[-2:]
    chosen += [step for step in film.steps if step.fault][:3]
    return [film.paint(step).jpeg() for step in chosen]


@st.composite
def searches(draw):
    width = draw(st.integers(1, 3))
    row = st.text("ABC", min_size=width, max_size=width)
    return draw(st.lists(row, min_size=1, max_size=3)), draw(st.text("abc", min_size=1, max_size=5))


def test_a_dead_end_and_its_retreat_are_told_in_order():
    assert [step.sentence for step in steps_of(PLAIN, TRAP, "abbc", brief=True)] == [
        'isWord("abbc") starts.',
        "Steps onto (0,1), so the path spells A.",
        "Steps onto (1,1), so the path spells AB.",
        "Steps onto (1,2), so the path spells ABB.",
        "Dead end: the call at (1,2) returns False, and the search retreats to (1,1).",
        "Dead end: the call at (1,1) returns False, and the search retreats to (0,1).",
        "Steps onto (1,2), so the path spells AB.",
        "Steps onto (1,1), so the path spells ABB.",
        "Tries (1,0), which holds C, and returns True.",
        "The call at (1,1) passes True back to (1,2).",
        "The call at (1,2) passes True back to (0,1).",
        "The call at (0,1) passes True back to isWord.",
        'isWord returns "[(0,1), (1,2), (1,1), (1,0)]", which spells ABBC.',
    ]


def test_each_refusal_says_what_was_on_the_square():
    sentences = [step.sentence for step in steps_of(PLAIN, TRAP, "ABBC")]
    assert "Tries (0,0), which holds X where A is needed, and returns False." in sentences
    assert "Tries (-1,0), which is off the board, and returns False." in sentences
    assert "Tries (0,1), which is already on the path, and returns False." in sentences


@pytest.mark.parametrize("way", RIGHT | CATALOGUED)
@settings(max_examples=25)
@given(searches())
def test_right_code_is_never_accused(way, search):
    rows, word = search
    steps = steps_of((RIGHT | CATALOGUED)[way], rows, word)
    assert [step.sentence for step in steps if step.fault or step.tone is style.WRONG] == []
    assert (steps[-1].tone is style.RIGHT) == bool(reference.GameBoard(rows).isWord(word))


@pytest.mark.parametrize("way", RIGHT)
def test_every_right_way_shows_its_retreat(way):
    steps = steps_of(RIGHT[way], ["XAXX", "CBBD"], "ABBC") + steps_of(RIGHT[way], TRAP, "ABBD")
    steps += steps_of(RIGHT[way], TRAP, "CBBA") + steps_of(RIGHT[way], TRAP, "DBBA")
    assert any(step.sentence.startswith("Dead end") for step in steps)
    assert not any(step.fault for step in steps)
    assert len(set(paint_some(RIGHT[way], TRAP, "ABBC"))) > 5


@pytest.mark.parametrize("way", ["the callee checks", "the caller checks and pushes"])
def test_path_so_far_matches_the_picture_whoever_pushes(way):
    entries = [step for step in steps_of(RIGHT[way], TRAP, "ABBC") if step.kind == "enter"]
    assert [path_at(step) for step in entries] == [step.visit.route for step in entries]


BUGS = {
    "no visited test": (edited(" or (row, col) in path", ""), ["AB"], "ABA", "reused", (0, 0)),
    "stays on its square": (edited(" or (row, col) in path", ""), ["AB"], "AA", "reused", (0, 0)),
    "negative index": (edited("0 <= col", "-9 <= col"), ["AXB"], "AB", "off board", (0, -1)),
    "jumps": (edited("col + 1)", "col + 2)"), ["AXB"], "AB", "jump", (0, 2)),
    "wraps with %": (edited("r, c)", "r, c % self.numCols)"), ["AXB"], "AB", "jump", (0, 2)),
    "never pops": (edited("path.pop()", "pass"), TRAP, "ABBC", "no pop", (1, 2)),
    "rebinds the path": (edited("path.pop()", "path = path[:-1]"), TRAP, "ABBC", "no pop", (1, 2)),
    "the caller never pops": (
        edited("path.pop()", "pass", source=RIGHT["the caller checks and pushes"]),
        ["CBABD"],
        "ABD",
        "no pop",
        (0, 1),
    ),
    "ignores the result": (
        edited(f"{RECURSE}:", f"{RECURSE} and False:"),
        ["AB"],
        "AB",
        "lost",
        (0, 0),
    ),
    "lacks a direction": (edited(", col + 1)", ")"), ["AB"], "AB", "untried", (0, 1)),
    "skips the letter test": (
        edited("self.board[row][col] != letters[0] or ", ""),
        ["XY"],
        "AB",
        "wrong letter",
        (0, 0),
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_the_first_fault_is_the_bug(bug):
    source, rows, word, kind, square = BUGS[bug]
    first = next(step for step in steps_of(source, rows, word) if step.fault)
    assert (first.fault.kind, first.fault.square) == (kind, square)
    assert first.sentence == first.fault.sentence
    assert paint_some(source, rows, word)


def test_a_negative_index_names_the_square_that_python_read():
    steps = steps_of(*BUGS["negative index"][:3])
    assert "counts from the far end: (0,2)" in next(s.sentence for s in steps if s.fault)
    assert steps[-1].sentence.endswith("but (0,-1) is off the board.")


def test_an_exception_ends_the_replay_where_it_was_raised():
    steps = steps_of(edited("col < self.numCols", "col < 9"), ["BA"], "AX")
    assert steps[-2].sentence == "Tries (0,2), which is off the board, and raises IndexError."
    assert "findPath raised IndexError" in steps[-1].sentence
    assert "if self.board[row][col] != letters[0]" in steps[-1].sentence
    assert steps[-1].visit.route == ((0, 1), (0, 2))


def test_an_endless_loop_is_stopped_and_the_class_is_left_as_it_was(monkeypatch):
    monkeypatch.setattr(running, "Guard", lambda: Guard(0.2))
    code = code_of(edited("        path.pop()", "        while True: pass"))
    before = vars(code.namespace["GameBoard"])["findPath"]
    steps = tell(Review(calls.record(code, TRAP, "ABBC")))
    assert "was stopped because it was still running" in steps[-1].sentence
    assert any(step.sentence.endswith("spells ABB.") for step in steps)
    assert vars(code.namespace["GameBoard"])["findPath"] is before


def test_endless_recursion_is_recorded_only_a_little_way_down():
    source = edited(" or (row, col) in path", "", "letters[1:]", "letters")
    ending = steps_of(source, ["AB"], "AB")[-1].sentence
    assert "Recording stopped 10 calls deep" in ending
    assert "RecursionError" in ending
    assert paint_some(source, ["AB"], "AB")


def test_a_long_search_is_capped_and_still_gives_its_result():
    recording = calls.record(code_of(PLAIN), ["AAA"] * 3, "AAAAAB")
    assert len(recording.visits) == calls.MOST_CALLS
    assert tell(Review(recording))[-1].sentence == (
        "Only the first 2,000 calls were recorded. "
        "isWord returns None: it found no path for AAAAAB."
    )
    assert paint_some(PLAIN, ["AAA"] * 3, "AAAAAB")


@pytest.mark.parametrize(
    ("change", "ending"),
    [
        (("formatPath(path)", "path"), "should return a path as text"),
        (("formatPath(path)", "str(path)"), "not as formatPath writes them"),
        (("return formatPath(path)", "pass"), "although findPath told it of a path"),
        (("self.findPath(word.upper(), path, row, col)", "False"), "never called findPath"),
        (("def findPath", "def findpath"), "AttributeError"),
        (
            ("path, row, col):\n                    ret", "row):\n                    ret"),
            "TypeError",
        ),
        (("path = []", "path = [input()]"), "input() cannot be used here"),
        (("return formatPath(path)", "raise NotImplementedError()"), "Delete that starter line"),
        (("path = []", "raise SystemExit"), "SystemExit"),
        (("formatPath(path)", "'[(99999,-99999)]'"), "off the board"),
    ],
)
def test_odd_endings_are_explained(change, ending):
    assert ending in steps_of(edited(*change), ["AB"], "AB")[-1].sentence
    assert paint_some(edited(*change), ["AB"], "AB")


def test_what_the_code_prints_stays_out_of_the_notebook(capsys):
    steps_of(edited("path = []", "path = []; print('here')"), ["AB"], "AB")
    assert capsys.readouterr() == ("", "")


def test_a_frame_does_not_depend_on_the_frames_before_it():
    film = SearchFilm(calls.record(code_of(PLAIN), TRAP, "ABBC"))
    first = film.paint(film.steps[9]).jpeg()
    assert film.paint(film.steps[-1]).jpeg() != first
    assert film.paint(film.steps[9]).jpeg() == first

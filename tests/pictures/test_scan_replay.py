import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from searchers import code_of, edited

from wordgrid.checking.guard import Guard
from wordgrid.pictures import style
from wordgrid.replay import running
from wordgrid.replay.scan import own_steps, window_steps
from wordgrid.replay.scan_film import ScanFilm
from wordgrid.replay.watched import Watched
from wordgrid_course import reference

TEST = "letters[col : col + len(word)] in (word, word[::-1])"
SLICES = f"""
def findHorizontal(rows, word):
    found = []
    for row, letters in enumerate(rows):
        for col in range(len(letters) - len(word) + 1):
            if {TEST}:
                found.append((row, col))
    return found
"""
TESTS = {
    "slices": TEST,
    "a reversed slice": "word in (piece := letters[col : col + len(word)], piece[::-1])",
    "indices": "any(all(letters[col+i] == x for i, x in enumerate(w)) for w in (word, word[::-1]))",
    "startswith": "letters.startswith((word, word[::-1]), col)",
    "find": "col in (letters.find(word, col), letters.find(word[::-1], col))",
    "iteration": "list(letters)[col : col + len(word)] in (list(word), list(reversed(word)))",
    "a set": "letters[col : col + len(word)] in {word, word[::-1]}",
}


def steps_of(test, rows, word, *changes):
    source = edited(TEST, test, *changes, source=SLICES)
    return own_steps(code_of(source, "findHorizontal"), rows, word)[0]


def test_the_students_own_comparisons_and_results_are_told():
    steps = steps_of(TEST, ["-em"], "me")
    assert [step.sentence for step in steps] == [
        'findHorizontal starts to look for "me".',
        'Compares "-e" (row 0, cols 0 to 1) with "me": not equal.',
        'Compares "-e" (row 0, cols 0 to 1) with "em": not equal.',
        'Compares "em" (row 0, cols 1 to 2) with "me": not equal.',
        'Compares "em" (row 0, cols 1 to 2) with "em": equal.',
        "findHorizontal returns [(0, 1)].",
    ]
    assert steps[1].line == f"if {TEST}:"


@pytest.mark.parametrize("way", TESTS)
@settings(max_examples=20)
@given(
    st.lists(st.text("ab", min_size=4, max_size=4), min_size=1, max_size=2),
    st.text("ab", min_size=1, max_size=4),
)
def test_every_right_way_is_observed_and_never_accused(way, rows, word):
    steps = steps_of(TESTS[way], rows, word)
    assert any(step.cols for step in steps)
    assert not any(step.tone is style.WRONG for step in steps)
    assert [mark.first for mark in steps[-1].marks] == reference.findHorizontal(rows, word)


def test_a_reversed_window_is_read_from_right_to_left():
    steps = steps_of(TESTS["a reversed slice"], ["em"], "me")
    assert [list(step.cols) for step in steps if step.tone is style.RIGHT] == [[1, 0]]


def test_a_false_match_is_marked_when_it_is_added():
    steps = steps_of(TEST, ["-me-"], "me", "((row, col))", "((col, row))")
    wrong = [step.sentence for step in steps if step.tone is style.WRONG]
    assert wrong == [
        'Adds (1, 0) to its result, but "me" is not there.',
        'findHorizontal returns [(1, 0)], but "me" is not at (1,0).',
    ]


def test_a_negative_index_and_one_past_the_end_are_pointed_out():
    assert "[-1] is negative" in steps_of("letters[col - 1] == word", ["ab"], "b")[1].sentence
    *_, last_look, ending = steps_of("letters[col + 1] == word", ["ab"], "x")
    assert "past its end" in last_look.sentence
    assert "IndexError" in ending.sentence


def test_code_that_notices_being_watched_is_not_replayed():
    steps = steps_of("type(letters) is str and " + TEST, ["me"], "me")
    assert [step.sentence for step in steps[1:]] == ["findHorizontal returns [(0, 0)]."]


def test_an_endless_scan_is_capped_and_stopped(monkeypatch):
    monkeypatch.setattr(running, "Guard", lambda: Guard(0.5))
    ending = steps_of(TEST, ["me"], "me", "if letters", "while letters")[-1].sentence
    assert "Only the first 3,000" in ending
    assert "was stopped" in ending


@given(st.text("ab", max_size=5), st.slices(5), st.text("ab", max_size=2), st.integers(-6, 6))
def test_a_watched_row_behaves_as_its_string(text, part, word, start):
    row = Watched.of(text, 0, range(len(text)), lambda look: None)
    for use in (
        lambda s: (s[part], s[part][::-1], list(s), list(reversed(s)), copy.deepcopy(s)),
        lambda s: (s == word, s != word, s == 7, s != 7, word in s, hash(s), f"{s}{s!r}"),
        lambda s: (s.find(word, start), s.rfind(word), s.count(word), s.endswith(word, 0, start)),
    ):
        assert use(row) == use(text)


def test_every_window_is_read_both_ways():
    steps = window_steps(["-meme"], "me")
    assert len(steps) == 2 + 2 * 4
    assert [list(step.cols) for step in steps if step.tone is style.RIGHT] == [
        [1, 2],
        [3, 2],
        [3, 4],
    ]
    film = ScanFilm(["-meme"])
    assert len({film.paint(step).jpeg() for step in steps[:-1]}) == len(steps) - 1
    assert "no window fits" in window_steps(["ab"], "abc")[-1].sentence

"""Parts D and E2 are marked as if the parts under them worked."""

import functools

import pytest
from marking_support import entry, source

from wordgrid_course.catalogue import entries
from wordgrid_course.catalogue.pretenders import memorisers
from wordgrid_course.catalogue.scoring import mark_part, plain_solution, score, session_for

scored = functools.cache(score)
STUBS = {
    "getColumns": "def getColumns(rows):\n    raise NotImplementedError()",
    "findHorizontal": "def findHorizontal(rows, word):\n    raise NotImplementedError()",
    "GameBoard": "class GameBoard(Board):\n    def isWord(self, word):\n        pass",
}


def with_helper(helper, text, part, answer):
    cells = {name: plain_solution(name) for name in STUBS} | {helper: text}
    return mark_part(session_for(*cells.values(), answer), part)


def above(helper):
    return "findAllWords" if helper == "GameBoard" else "findWords"


def one_per_cause(solutions):
    return list({(each.part, each.cause): each for each in solutions if not each.right}.values())


FAULTY = one_per_cause(each for each in (*entries(), *memorisers()) if each.part in STUBS)


@pytest.mark.parametrize("faulty", FAULTY, ids=lambda e: f"{e.part}: {e.name}")
def test_a_faulty_helper_costs_a_right_part_nothing(faulty):
    part = above(faulty.part)
    assert not with_helper(faulty.part, faulty.source, part, plain_solution(part)).findings


@pytest.mark.parametrize("helper", STUBS)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_every_right_way_to_use_a_missing_helper_gets_full_marks(helper, is_deleted):
    part = above(helper)
    for right in (each for each in entries() if each.right and each.part == part):
        text = "" if is_deleted else STUBS[helper]
        assert not with_helper(helper, text, part, right.source).findings, right.name


@pytest.mark.parametrize(
    "faulty",
    [
        entry("getColumns", "height as width"),
        entry("findHorizontal", "forwards only"),
        entry("findHorizontal", "find skips past a match"),
        entry("GameBoard", "leftover print"),
    ],
    ids=lambda e: e.name,
)
def test_a_faulty_helper_adds_nothing_to_a_parts_own_faults(faulty):
    part = above(faulty.part)
    for wrong in one_per_cause(each for each in entries() if each.part == part and each.costs):
        alone = scored(wrong).findings
        together = with_helper(faulty.part, faulty.source, part, wrong.source).findings
        causes = [{(c, found.cause) for c, found in each.items()} for each in (together, alone)]
        assert causes[0] <= causes[1], wrong.name


def test_a_part_that_makes_up_for_its_helper_keeps_its_marks():
    swapped = source("findHorizontal", "col and row")
    swapped_back = source("findWords", "the wrong half swapped")
    assert not with_helper("findHorizontal", swapped, "findWords", swapped_back).findings


def test_working_helpers_do_not_answer_for_the_part_itself():
    session = session_for(STUBS["getColumns"], STUBS["findHorizontal"], "")
    assert len(mark_part(session, "findWords").findings) == 9

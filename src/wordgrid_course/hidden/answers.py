"""Turns a call into a case, with the reference's answer."""

from typing import Any

from wordgrid.checks.bench import Call
from wordgrid.checks.model import Case
from wordgrid.checks.parts import PARTS

from .. import reference


def answered(part: str, concept: str, call: Call, *tags: str, mixed: bool = False) -> Case:
    return PARTS[part].case(concept, call, answer(call), *tags, hidden=True, mixed=mixed)


def answer(call: Call) -> Any:
    if call.board is not None:
        return reference.GameBoard(call.board).isWord(*call.args)
    if call.name == "printGrid":
        return reference.grid_text(*call.args)
    if call.name == "findAllWords":
        game = reference.GameBoard(call.args[0])
        words = call.args[1].text.upper().split()
        return [(word, path) for word in words if (path := game.isWord(word))]
    return getattr(reference, call.name)(*call.args)

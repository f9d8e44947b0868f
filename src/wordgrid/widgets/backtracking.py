"""The replay of a GameBoard's search."""

from html import escape
from typing import Any

import ipywidgets as widgets

from ..checking.calls import literal
from ..pictures.lattice import shortened, square_name
from ..pictures.show import board_rows
from ..pictures.style import OPEN, WRONG
from ..puzzles.validation import checked_word
from ..replay.calls import Visit, record
from ..replay.running import Code, explain, is_unattempted
from ..replay.search_film import SearchFilm, path_at
from ..replay.story import Step
from .parts import as_typed, board_from, button, row, small_enough, text_box, word_from
from .player import Player

_MOST_IN_STACK = 10
_MOST_IN_PATH = 24
_KEY = (
    "Numbered tiles are the calls in progress, and struck-out ones were tried in vain. In the "
    "tree, each call hangs under its caller: solid while it runs, ✓ once it succeeds, dotted for "
    "a dead end, and a small letter if it turned its square down at once (· is off the board)."
)


class BacktrackingReplay(Player):
    def __init__(self, code: Code, board: Any, word: Any) -> None:
        super().__init__()
        self._code, self._given_board, self._given_word = code, board, word
        self.board = text_box("Board", as_typed(board), 250, "a seed, or rows like ab/cd")
        self.word = text_box("Word", as_typed(word), 170)
        self.again = button(
            "Run my code again" if code.using is None else "Run again",
            "Record the search afresh",
        )
        self.brief = widgets.Checkbox(
            description="Skip squares turned down at once", indent=False, layout={"width": "auto"}
        )
        self.stack = widgets.HTML().add_class("wg-stack")
        key = widgets.HTML(f'<span class="wg-quiet">{_KEY}</span>')
        self.stage.children = (row(self.screen, self.stack, top=True), key, self.screen.as_text)
        inputs = row(self.board, self.word, self.again, self.brief)
        self.lay_out(inputs, self.controls, self.message, self.stage)
        self.on(self._record, self.board, self.word, self.again, self.brief)
        self.act(self._record)

    def _record(self) -> None:
        # What the cell gave is used as it is: it may hold characters that typing would drop.
        if self.board.value == as_typed(self._given_board) and not isinstance(
            self._given_board, str
        ):
            rows = small_enough(board_rows(self._given_board))
        else:
            rows = board_from(self.board.value)
        if self.word.value == as_typed(self._given_word):
            checked_word(self._given_word)
        recording = record(self._code, rows, word_from(self.word.value))
        if recording.problem and is_unattempted(recording.problem) and not recording.begun:
            self.refuse(f"{explain(recording.problem)} Its search will be replayed here.", OPEN)
            return
        self.film = film = SearchFilm(recording, self.brief.value)
        self.screen.describe(
            f"{film.board.in_words('board, beside the tree of calls')}\n"
            "The sentence above the picture and the call stack describe each step."
        )
        problems = [n for n, step in enumerate(film.steps) if step.fault or step.tone is WRONG]
        self.load(len(film.steps), self._draw_step, problems)

    def _draw_step(self, number: int) -> None:
        step, recording = self.film.steps[number], self.film.review.recording
        self.screen.show(self.film.paint(step))
        outlook = ""
        if step.kind == "start":
            count = len(recording.visits)
            outlook = f" It calls findPath {count:,} time{'s' * (count != 1)}."
            outlook = f" {recording.capped}" if recording.capped else outlook
            if recording.problem:
                outlook += " It does not finish: the last step says why."
        self.message.say(step.sentence + outlook, step.tone)
        self.stack.value = _stack_html(self.film, step)


def call_text(visit: Visit) -> str:
    letters = [] if visit.letters is None else [literal(shortened(visit.letters, 16))]
    path = [] if visit.path_object is None else ["…"]
    return f"findPath({', '.join([*letters, *path, *map(str, visit.square or ()), *visit.extras])})"


def stack_lines(word: str, step: Step) -> list[str]:
    calls = [call_text(visit) for visit in step.visit.chain] if step.visit else []
    if len(calls) > _MOST_IN_STACK:
        calls = [f"… {len(calls) - _MOST_IN_STACK} more calls", *calls[-_MOST_IN_STACK:]]
    return [f"isWord({literal(shortened(word, 16))})", *calls]


def _stack_html(film: SearchFilm, step: Step) -> str:
    *outer, now = map(escape, stack_lines(film.review.recording.word, step))
    html = "<b>Call stack, with the letters left</b>"
    html += "".join(f'<div class="wg-call"><code>{call}</code></div>' for call in outer)
    html += f'<div class="wg-call wg-now"><code>{now}</code></div>'
    if (path := path_at(step)) is not None:
        stale = film.left_behind(step)
        names = [square_name(square) + " ✕" * (square in stale) for square in path[:_MOST_IN_PATH]]
        more = ", …" * (len(path) > _MOST_IN_PATH)
        html += f"<p></p><b>pathSoFar</b><p><code>[{', '.join(names)}{more}]</code></p>"
    return html

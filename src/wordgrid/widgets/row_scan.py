"""The replay of a row scan."""

from html import escape
from typing import Any

import ipywidgets as widgets

from ..pictures.lattice import square_name
from ..pictures.style import WRONG
from ..puzzles.typed import typed_board
from ..puzzles.validation import checked_grid, checked_word
from ..replay.running import Code, explain, is_unattempted
from ..replay.scan import ScanStep, own_steps, window_steps
from ..replay.scan_film import ScanFilm
from .parts import LABEL, as_typed, button, row, small_enough, text_box, word_from
from .player import Player

_MOST_LISTED = 24


class ScanReplay(Player):
    def __init__(self, code: Code, rows: Any, word: Any) -> None:
        super().__init__()
        self._code, self._given_rows, self._given_word = code, rows, word
        self.rows = text_box("Rows", as_typed(rows), 250, "rows like abc/def")
        self.word = text_box("Word", as_typed(word), 170)
        self.again = button("Run my code again", "Record the scan afresh")
        self.watch = widgets.Dropdown(
            options=["my code", "every window"],
            description="Watch",
            style=LABEL,
            layout={"width": "180px"},
        )
        self.note, self.details = widgets.HTML(), widgets.HTML().add_class("wg-stack")
        self.stage.children = (row(self.screen, self.details, top=True), self.screen.as_text)
        inputs = row(self.rows, self.word, self.again, self.watch)
        self.lay_out(inputs, self.note, self.controls, self.message, self.stage)
        self.on(self._record, self.rows, self.word, self.again, self.watch)
        self.act(self._record)

    def _record(self) -> None:
        self.note.value = ""
        # What the cell gave is used as it is: it may hold characters that typing would drop.
        rows_given = self.rows.value == as_typed(self._given_rows)
        word_given = self.word.value == as_typed(self._given_word)
        rows = checked_grid(self._given_rows) if rows_given else typed_board(self.rows.value)
        word = checked_word(self._given_word) if word_given else word_from(self.word.value)
        self.film = ScanFilm(small_enough(rows))
        self.steps = self._steps(rows, word)
        self.screen.describe(self.film.grid.in_words("grid"))
        problems = [number for number, step in enumerate(self.steps) if step.tone is WRONG]
        self.load(len(self.steps), self._draw_step, problems)

    def _steps(self, rows: list[str], word: str) -> list[ScanStep]:
        if self.watch.value != "my code":
            return window_steps(rows, word)
        steps, problem = own_steps(self._code, rows, word)
        if problem and is_unattempted(problem) and len(steps) == 2:
            self.note.value = escape(
                f"{explain(problem)} Meanwhile, here is every window that a scan compares."
            )
            return window_steps(rows, word)
        if len(steps) == 2 and not problem and len(word) <= len(rows[0]):
            self.note.value = (
                "No indexing, slicing or looping over a row could be seen in your code. Here is "
                "every window that a scan compares; only the last step is your code's own."
            )
            return [*window_steps(rows, word)[:-1], steps[-1]]
        return steps

    def _draw_step(self, number: int) -> None:
        step = self.steps[number]
        self.screen.show(self.film.paint(step))
        self.message.say(step.sentence, step.tone)
        html = ""
        if step.line:
            html += f'<b>Your line</b><p class="wg-call"><code>{escape(step.line)}</code></p>'
        if step.marks:
            names = [square_name(m.first) + " ✕" * (m.status == "false") for m in step.marks]
            more = ", …" * (len(names) > _MOST_LISTED)
            html += f"<b>Reported</b><p><code>{', '.join(names[:_MOST_LISTED])}{more}</code></p>"
        self.details.value = html

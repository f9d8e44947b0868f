"""The pieces that all the widgets are built from."""

import unicodedata
from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as widgets

from ..pictures.canvas import Canvas
from ..pictures.show import board_rows
from ..pictures.style import OPEN, WRONG, Tone
from ..puzzles.board import Board
from ..puzzles.typed import typed_board, typed_seed

MOST_SQUARES_A_SIDE = 40
LONGEST_WORD = 40
LABEL = {"description_width": "initial"}


def badge(tone: Tone) -> str:
    style = f"--tone:{tone.colour}"
    return f'<span class="wg-badge" style="{style}" aria-hidden="true">{tone.symbol or "▸"}</span>'


class Message(widgets.HTML):
    """One sentence, with its tone as a colour and a symbol."""

    text = ""

    def say(self, text: str, tone: Tone) -> None:
        self.text = text
        self.value = (
            f'<div class="wg-say" role="status" style="--tone:{tone.colour}">'
            f"{badge(tone)}<span>{escape(text)}</span></div>"
        )

    def clear(self) -> None:
        self.text = self.value = ""


class Screen(widgets.Image):
    """Shows a canvas. `as_text` is a widget that holds the same picture in words."""

    def __init__(self) -> None:
        super().__init__(format="jpeg", layout={"display": "none"})
        self.add_class("wg-picture")
        self.as_text = widgets.HTML()

    def show(self, canvas: Canvas) -> None:
        self.value, self.width = canvas.jpeg(), str(canvas.width)
        self.layout.max_width = f"min(100%, {canvas.width}px)"
        self.layout.min_width = f"min(100%, {canvas.width * 3 // 4}px)"
        self.layout.display = None

    def describe(self, text: str) -> None:
        # An Image widget takes no alt text, and a tooltip on it breaks JupyterLab's view of it.
        summary = "<summary>The picture as text</summary>"
        self.as_text.value = f"<details>{summary}<pre>{escape(text)}</pre></details>"


def row(*children: widgets.Widget, top: bool = False) -> widgets.HBox:
    box = widgets.HBox(children).add_class("wg-row")
    return box.add_class("wg-top") if top else box


def text_box(label: str, value: str, width: int, placeholder: str = "") -> widgets.Text:
    return widgets.Text(
        value,
        description=label,
        placeholder=placeholder,
        continuous_update=False,
        style=LABEL,
        layout={"width": f"{width}px"},
    )


def button(label: str, tooltip: str, primary: bool = False) -> widgets.Button:
    style = "primary" if primary else ""
    return widgets.Button(
        description=label, tooltip=tooltip, button_style=style, layout={"width": "auto"}
    )


class Panel(widgets.VBox):
    """A whole widget. JupyterLab hides errors in callbacks, so here they go to `message`."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("wg-panel")
        self.message = Message()
        self._acting = False

    def lay_out(self, *children: widgets.Widget) -> None:
        rules = files(__package__).joinpath("widgets.css").read_text(encoding="utf-8")
        sheet = widgets.HTML(f"<style>{rules}</style>", layout={"display": "none"})
        self.children = (sheet, *children)

    def on(self, action: Callable[[], None], *controls: widgets.Widget) -> None:
        for control in controls:
            if isinstance(control, widgets.Button):
                control.on_click(lambda _: self.act(action))
            else:
                control.observe(lambda _: self.act(action), "value")

    def act(self, action: Callable[[], None]) -> None:
        """Runs the action. Controls that it changes set off no further actions."""
        if self._acting:
            return
        self._acting = True
        try:
            action()
        except (TypeError, ValueError) as error:
            self.refuse(str(error), OPEN)
        except Exception as error:
            self.refuse(f"That did not work: {type(error).__name__}: {error}", WRONG)
        finally:
            self._acting = False

    def refuse(self, reason: str, tone: Tone) -> None:
        self.message.say(reason, tone)

    def __repr__(self) -> str:
        return "An interactive widget: run this cell in JupyterLab to use it."


def small_enough(rows: list[str]) -> list[str]:
    if max(len(rows), len(rows[0])) > MOST_SQUARES_A_SIDE:
        raise ValueError(
            f"There is room for {MOST_SQUARES_A_SIDE} rows and {MOST_SQUARES_A_SIDE} columns "
            f"here, and that is {len(rows)} by {len(rows[0])}."
        )
    return rows


def board_from(text: str) -> list[str]:
    """The rows for a typed seed, or for typed letters."""
    seed = typed_seed(text)
    if seed is None and not any(character.isalpha() for character in text):
        raise ValueError("Type a whole number, like 4005, or rows of letters, like lite/rnhs.")
    return small_enough(board_rows(Board(typed_board(text) if seed is None else seed)))


def word_from(text: str) -> str:
    """One word, in the case it was typed, without the spaces and quotes that come with pasting."""
    word = "".join(unicodedata.normalize("NFC", text).split()).strip("\"'“”‘’,;.")
    if not word:
        raise ValueError("Type a word to look for.")
    if "," in word:
        raise ValueError("Type one word at a time.")
    if len(word) > LONGEST_WORD:
        raise ValueError(f"That word has {len(word)} letters; the most here is {LONGEST_WORD}.")
    return word


def as_typed(value: Any) -> str:
    """A board, grid or word from a cell, as it would be typed into a box."""
    if isinstance(value, Board):
        value = board_rows(value)
    if isinstance(value, list | tuple):
        return "/".join(
            item if isinstance(item, str) else as_typed(item).replace("/", "") for item in value
        )
    return str(value)

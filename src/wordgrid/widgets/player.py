"""Play, pause, step, a slider and a speed, for a replay of any kind."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets

from ..pictures.style import Tone
from .parts import LABEL, Panel, Screen, button, row

_MILLISECONDS_A_STEP = {"slow": 1800, "normal": 800, "fast": 250, "fastest": 50}


class Player(Panel):
    """The browser keeps the time, and only ever has one position on its way to the kernel.

    So when drawing falls behind, steps are skipped and no frames queue up.
    """

    def __init__(self) -> None:
        super().__init__()
        self.add_class("wg-player")
        self.screen = Screen()
        self.slider = widgets.IntSlider(
            max=0, readout=False, tooltip="Step", layout={"flex": "1 1 140px", "width": "auto"}
        )
        self.play = widgets.Play(max=0, show_repeat=False, interval=_MILLISECONDS_A_STEP["normal"])
        self.speed = widgets.Dropdown(
            options=_MILLISECONDS_A_STEP,
            value=self.play.interval,
            description="Speed",
            style=LABEL,
            layout={"width": "135px"},
        )
        self.back = button("◂ Back", "One step back")
        self.forward = button("Step ▸", "One step forward", primary=True)
        self.next_problem = button("Next problem", "Go to the next step that is marked")
        self.position = widgets.Label(layout={"min_width": "100px"})
        self.controls = row(
            self.play,
            self.back,
            self.forward,
            self.slider,
            self.position,
            self.speed,
            self.next_problem,
        )
        self.stage = widgets.VBox(layout={"overflow": "visible"})
        self._draw: Callable[[int], None] = lambda _: None
        self._problems: Sequence[int] = ()

        widgets.jslink((self.play, "value"), (self.slider, "value"))
        widgets.dlink((self.speed, "value"), (self.play, "interval"))
        self.on(self._show_step, self.slider)
        self.on(lambda: self._go_to(self.slider.value - 1), self.back)
        self.on(lambda: self._go_to(self.slider.value + 1), self.forward)
        self.on(self._go_to_problem, self.next_problem)

    def load(self, count: int, draw: Callable[[int], None], problems: Sequence[int]) -> None:
        """Starts a replay of `count` steps; `problems` are the numbers of those to point out."""
        self._draw, self._problems = draw, problems
        self.play.value = 0
        self.slider.max = self.play.max = count - 1
        self.next_problem.layout.display = None if problems else "none"
        self.controls.layout.display = self.stage.layout.display = None
        self._go_to(0)

    def refuse(self, reason: str, tone: Tone) -> None:
        # An old replay under a new board or word would mislead.
        self.play.playing = False
        self.controls.layout.display = self.stage.layout.display = "none"
        self._draw = lambda _: None
        super().refuse(reason, tone)

    def _go_to(self, step: int) -> None:
        self.play.playing = False
        self.slider.value = step
        self._show_step()

    def _go_to_problem(self) -> None:
        later = [step for step in self._problems if step > self.slider.value]
        self._go_to((later or self._problems or [0])[0])

    def _show_step(self) -> None:
        self._draw(self.slider.value)
        self.position.value = f"step {self.slider.value} of {self.slider.max}"

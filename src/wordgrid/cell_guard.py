"""Stops an endless loop in a student's own cell, in a browser, where the stop button cannot."""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from .checking.guard import GUARDING, Guard, Overrun
from .checking.observe import own_line

SECONDS = 15
_TIMES_LONGER = 6
# The page slows down with each write, and must stay able to save.
MOST_WRITES, MOST_CHARACTERS = 20_000, 200_000


class CellGuard(Guard):
    """A cell that ran out of time gets longer if it is run again at once, unchanged."""

    def __init__(self, shell: Any) -> None:
        super().__init__(SECONDS)
        self._shell, self._cell = shell, ""
        self._too_slow: str | None = None
        self._writes = self._characters = 0
        GUARDING.append(shell.run_code.__code__)
        shell.events.register("pre_run_cell", self._start)
        shell.events.register("post_run_cell", self._finish)
        shell.set_custom_exc((Overrun,), self._explain)
        for stream in (sys.stdout, sys.stderr):
            vars(stream)["write"] = partial(self._write, stream.write)

    def _start(self, info: Any) -> None:
        if self._running:  # a magic such as %%capture runs a cell inside a cell
            return
        self.seconds = self.seconds * _TIMES_LONGER if info.raw_cell == self._too_slow else SECONDS
        self._cell, self._too_slow, self._reason = info.raw_cell, None, ""
        self._writes = self._characters = self._worked = 0
        if self.seconds > SECONDS:
            print(f"This run gets {self.seconds:g} s. Kernel ▸ Restart Kernel stops it sooner.")
        self._running = info
        self.__enter__()

    def _finish(self, result: Any) -> None:
        if self._running and (result is None or result.info is self._running):
            self._running = None
            self.__exit__()
            sys.settrace(None)

    def _look(self, worked: float) -> type[Overrun] | None:
        return super()._look(worked) if self._is_in_cell() else None

    def _is_in_cell(self) -> bool:
        """IPython's own work before and after is never interrupted."""
        frames = traceback.walk_stack(sys._getframe())
        return any(frame.f_globals is self._shell.user_ns for frame, _ in frames)

    def _write(self, write: Callable[[str], Any], text: str) -> Any:
        self._writes += 1
        self._characters += len(text)
        is_too_much = self._writes > MOST_WRITES or self._characters > MOST_CHARACTERS
        if is_too_much and self._running and self._is_in_cell():
            self._reason = self._reason or "printed more than this page can show"
            raise Overrun
        return write(text)

    def _explain(self, shell: Any, kind: type, stop: Overrun, *_: Any, **__: Any) -> None:
        stack = traceback.walk_tb(stop.first().__traceback__)
        function, number, line = own_line(stack, shell.user_ns)
        lines = [
            f"This cell was stopped because it {self._reason}. Your work is safe.",
            f"It was at line {number}{f', in {function}' * bool(function)}:  {line}",
            "Look for a loop that never ends.",
        ]
        if self._worked > self.seconds:
            self._too_slow = self._cell
            longer = self.seconds * _TIMES_LONGER
            lines.append(f"If it only needs more time, run it again now: it gets {longer:g} s.")
        shell._showtraceback(Overrun, Overrun(self._reason), lines)

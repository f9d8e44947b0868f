"""Stops an endless loop in a student's own cell, in a browser, where the stop button cannot."""

import builtins
import sys
import traceback
from collections.abc import Callable
from itertools import groupby
from typing import Any

from .checking.guard import GUARDING, Guard, Overrun
from .checking.observe import own_line

SECONDS = 15
_TIMES_LONGER = 6
# The page takes a hundred times as long to show ten times as much.
MOST_LINES, _LINE = 2_000, 50
# Each write is a message, and thousands of them freeze the page. Later ones go in batches.
_SINGLE_WRITES = 200
_TOO_MUCH = "printed more than this page can show"
_OPENING, _OPENING_LINES = 1_000, 12


class CellGuard(Guard):
    """A cell that ran out of time gets longer if it is run again at once, unchanged."""

    def __init__(self, shell: Any, kernel: Any) -> None:
        super().__init__(SECONDS)
        self._shell, self._kernel = shell, kernel
        self._running: Any = None
        self._too_slow: str | None = None
        self._unsent: list[tuple[str, str]] = []
        self._writes, self._lines, self._opening = 0, 0.0, ""
        GUARDING.append(shell.run_code.__code__)
        shell.events.register("pre_run_cell", self._start)
        shell.events.register("post_run_cell", self._finish)
        shell.set_custom_exc((Overrun,), self._explain)
        for owner, name in (
            (shell.display_pub, "publish"),
            (shell.displayhook, "finish_displayhook"),
        ):
            setattr(owner, name, self._after_sending(getattr(owner, name)))

    def _start(self, cell: Any) -> None:
        if self._running:  # a magic such as %%capture runs a cell inside a cell
            return
        self.seconds = self.seconds * _TIMES_LONGER if cell.raw_cell == self._too_slow else SECONDS
        if self.seconds > SECONDS:
            print(f"This run gets {self.seconds:g} s. Kernel ▸ Restart Kernel stops it sooner.")
        self._running, self._too_slow, self._reason = cell, None, ""
        self._writes, self._lines, self._opening = 0, 0.0, ""
        # The kernel sets these anew for each cell.
        builtins.input = self._after_sending(builtins.input)
        for stream in (self._kernel.stdout_stream, self._kernel.stderr_stream):
            self._publish = stream.publish_stream_callback
            stream.publish_stream_callback = self._write
        self.__enter__()

    def _finish(self, result: Any) -> None:
        if self._running and (result is None or result.info is self._running):
            self._running = None
            self.__exit__()
            sys.settrace(None)
            self._send()

    def _look(self, worked: float) -> type[Overrun] | None:
        self._send()
        return super()._look(worked) if self._is_in_cell() else None

    def _is_in_cell(self) -> bool:
        """IPython's own work before and after is never interrupted."""
        frames = traceback.walk_stack(sys._getframe())
        return any(frame.f_globals is self._shell.user_ns for frame, _ in frames)

    def _write(self, stream: str, text: str) -> None:
        self._writes += 1
        self._lines += max(text.count("\n"), len(text) / _LINE)
        if self._running and self._lines > MOST_LINES and self._is_in_cell():
            self._reason = self._reason or _TOO_MUCH
            raise Overrun
        self._unsent.append((stream, text))
        self._opening += text[: _OPENING - len(self._opening)]
        if not self._running or self._writes <= _SINGLE_WRITES:
            self._send()

    def _send(self) -> None:
        unsent, self._unsent = self._unsent, []
        for stream, pieces in groupby(unsent, key=lambda piece: piece[0]):
            self._publish(stream, "".join(text for _, text in pieces))

    def _after_sending(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def in_order(*args: Any, **options: Any) -> Any:
            self._send()
            return function(*args, **options)

        return in_order

    def _explain(self, shell: Any, kind: type, stop: Overrun, *_: Any, **__: Any) -> None:
        stack = traceback.walk_tb(stop.first().__traceback__)
        function, number, line = own_line(stack, shell.user_ns)
        lines = [
            f"This cell was stopped because it {self._reason}.",
            f"It was at line {number}{f', in {function}' * bool(function)}:  {line}",
            "Look for a loop that never ends.",
        ]
        if self._reason == _TOO_MUCH:  # or these lines would lie far below the screen
            self._unsent = []
            shell.display_pub.clear_output()
            lines += ["", "What it printed began:", *self._opening.split("\n")[:_OPENING_LINES]]
        if self._reason.startswith("was still running"):
            self._too_slow = self._running.raw_cell
            longer = self.seconds * _TIMES_LONGER
            lines.append(f"If it only needs more time, run it again now: it gets {longer:g} s.")
        shell._showtraceback(Overrun, Overrun(self._reason), lines)

"""Ends the worker when a call has had its CPU time, and says which line it had reached.

Nothing is raised, so nothing can be caught. Code that disables this timer, or never returns to
Python, is killed by the marker a moment later.
"""

import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from wordgrid.checking.observe import own_line

_TICK = 0.01


class Timer:
    seconds = 1.0
    _is_running = False

    def __init__(self, namespace: dict[str, Any], report: Callable[[list[Any]], None]) -> None:
        self._namespace = namespace
        self._report = report

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        if self._is_running:  # a test's function has called back in, on the outer call's time
            return function(*args)
        self._is_running = True
        self._set(self.seconds)
        try:
            return function(*args)
        finally:
            self._is_running = False
            self._set(0)

    def _set(self, seconds: float) -> None:
        raise NotImplementedError

    def _expire(self, frame: FrameType | None) -> None:
        sys.settrace(None)
        try:
            self._report([*own_line([*traceback.walk_stack(frame)][::-1], self._namespace)])
        finally:
            os._exit(0)


class SignalTimer(Timer):
    def __init__(self, namespace: dict[str, Any], report: Callable[[list[Any]], None]) -> None:
        super().__init__(namespace, report)
        signal.signal(signal.SIGPROF, lambda number, frame: self._expire(frame))

    def _set(self, seconds: float) -> None:
        signal.setitimer(signal.ITIMER_PROF, seconds)


class ThreadTimer(Timer):
    """For systems without timer signals. It also ends the worker once its marker is gone."""

    def __init__(
        self,
        namespace: dict[str, Any],
        report: Callable[[list[Any]], None],
        is_orphan: Callable[[], bool],
    ) -> None:
        super().__init__(namespace, report)
        self._deadline = 0.0
        self._caller = threading.get_ident()
        threading.Thread(target=self._watch, args=(is_orphan,), daemon=True).start()

    def _set(self, seconds: float) -> None:
        self._deadline = seconds and time.process_time() + seconds

    def _watch(self, is_orphan: Callable[[], bool]) -> None:
        never = threading.Event()
        while not never.wait(_TICK) and not is_orphan():
            now = time.process_time()
            if 0 < self._deadline < now:
                self._expire(sys._current_frames().get(self._caller))
        os._exit(0)

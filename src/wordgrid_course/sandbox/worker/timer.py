"""Ends the worker when a call has had its steps, and says which line it had reached.

Nothing is raised, so nothing can be caught. Work that takes no steps, such as a loop inside
Python's own `sum`, meets a limit on CPU time: here, or in the marker a moment later.
"""

import builtins
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from itertools import chain, repeat
from operator import length_hint
from types import FrameType
from typing import Any, NoReturn

from wordgrid.checking.observe import own_line

from .steps import STEPS_PER_SECOND, TICKS

# So much more CPU time is allowed than the steps should take, that a slow machine has room.
CPU_FACTOR = 4
_TICK = 0.01
_UNLIMITED = repeat(None)


class Timer:
    seconds = 1.0
    # Of all the calls that have ended.
    steps = 0
    _is_running = False

    def __init__(self, namespace: dict[str, Any], report: Callable[[list[Any]], None]) -> None:
        self._namespace = namespace
        self._report = report
        self._builtins = vars(builtins)
        self._builtins[TICKS] = _UNLIMITED

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        if self._is_running:  # a test's function has called back in, on the outer call's time
            return function(*args)
        self._is_running = True
        allowed = round(self.seconds * STEPS_PER_SECOND)
        left = repeat(None, allowed)
        self._builtins[TICKS] = chain(left, iter(self._out_of_steps, 0))
        self._set(self.seconds * CPU_FACTOR)
        try:
            return function(*args)
        finally:
            self._is_running = False
            self._builtins[TICKS] = _UNLIMITED
            self._set(0)
            self.steps += allowed - length_hint(left)

    def _set(self, seconds: float) -> None:
        raise NotImplementedError

    def _out_of_steps(self) -> NoReturn:
        self.steps += round(self.seconds * STEPS_PER_SECOND)
        self._expire(sys._getframe(1))

    def _expire(self, frame: FrameType | None) -> NoReturn:
        sys.settrace(None)
        try:
            sys.setrecursionlimit(sys.getrecursionlimit() + 100)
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

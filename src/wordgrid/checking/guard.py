"""Stops a call that runs too long or eats memory, without stopping the kernel.

A watchdog thread raises `Overrun` in the calling thread. Signals would not do: Windows has no
timer signal, and JupyterLab runs widget callbacks outside the main thread.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")

SECONDS = 2.0
# About 200 MB of small objects. A loop that keeps appending gets there well before SECONDS.
MAX_NEW_OBJECTS = 3_000_000
# A call that waits uses no processor time, and one on a busy machine gets little.
_WALL_FACTOR = 4
_TICK = 0.05


class Overrun(BaseException):
    """The call was stopped; `str()` completes the sentence "It was stopped because it …"."""


class _Interrupt(Overrun):
    def __init__(self) -> None:
        # Python makes this instance in the interrupted thread, as soon as anything catches it.
        _keep_interrupting(sys._getframe(1))


def _keep_interrupting(frame: FrameType | None) -> None:
    """Raises again at the next line, so that `except:` inside a loop cannot swallow the stop."""
    guarded = []
    while frame is not None and frame.f_code is not _run_guarded.__code__:
        guarded.append(frame)
        frame = frame.f_back
    if frame is not None:
        sys.settrace(_ignore_new_frames)
        for inner in guarded:
            if inner.f_globals is not globals() and not isinstance(inner.f_trace, _Tripwire):
                inner.f_trace, inner.f_trace_lines = _Tripwire(), True


def _ignore_new_frames(frame: FrameType, event: str, arg: Any) -> None:
    return None


class _Tripwire:
    sprung = False

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        if event == "line":
            self.sprung = True
            del self  # the traceback must not keep this object alive
            raise Overrun
        return self

    def __del__(self) -> None:
        # Python drops a trace function that raises. This runs just then, and sets the next one.
        if self.sprung:
            _keep_interrupting(sys._getframe(1))


def _run_guarded(function: Callable[..., T], args: tuple[Any, ...]) -> T:
    return function(*args)


def _raise_in_thread(thread_id: int, exception: type[BaseException]) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread_id), ctypes.py_object(exception)
    )


class Guard:
    """`with Guard() as guard: guard.call(function, *args)`; each call has the full allowance."""

    def __init__(self, seconds: float = SECONDS) -> None:
        self.seconds = seconds
        self._running: object | None = None
        self._reason = ""
        # Whether the last call was stopped for its waiting, and not for its work.
        self.was_waiting = False

    def __enter__(self) -> "Guard":
        self._caller = threading.get_ident()
        self._closed = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed.set()
        self._watchdog.join()

    def call(self, function: Callable[..., T], *args: Any) -> T:
        tracer = sys.gettrace()
        self._reason = ""
        try:
            try:
                self._running = object()
                result = _run_guarded(function, args)
            finally:
                self._running = None
                if self._reason:
                    sys.settrace(tracer)
            if self._reason:  # the code caught the interruption and returned
                raise Overrun
            return result
        except Overrun as stop:
            self._running = None
            if not self._reason:
                raise
            first: BaseException = stop
            while isinstance(first.__context__, Overrun):
                first = first.__context__
            raise Overrun(self._reason).with_traceback(first.__traceback__) from None

    def _watch(self) -> None:
        watched, cpu, waited, objects = None, 0.0, 0.0, 0
        while not self._closed.wait(_TICK):
            if self._running is None or self._running is not watched:
                watched, objects = self._running, sys.getallocatedblocks()
                cpu, waited = time.process_time(), 0.0
                continue
            waited += _TICK  # and not by the clock, which runs on while a laptop sleeps
            worked = time.process_time() - cpu
            if sys.getallocatedblocks() - objects > MAX_NEW_OBJECTS:
                reason = "kept using more and more memory"
            elif max(worked, waited / _WALL_FACTOR) > self.seconds:
                self.was_waiting = worked <= self.seconds
                reason = f"was still running after {self.seconds:g} s"
            else:
                continue
            if self._running is watched:
                # The first stop is an ordinary exception, so `with` and `finally` can clean up.
                exception = _Interrupt if self._reason else Overrun
                self._reason = self._reason or reason
                _raise_in_thread(self._caller, exception)

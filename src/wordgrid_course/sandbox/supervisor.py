"""The marker's end of one worker: sends requests, and holds the worker to its limits.

A worker is charged for its CPU time and for the time that it spends blocked. Waiting for a
processor is free, so a busy machine changes nothing short of the wall-clock backstop.
"""

import contextlib
import signal
import sys
import time
from collections.abc import Callable
from typing import Any

import psutil

from ..course.limits import Limits
from .launcher import Launcher
from .worker.messages import MAX_REPLY, Garbled, fields, from_line

_TICK = 0.01
# The worker's own timer goes first, because it can tell which line was running.
_GRACE = 0.04
_BACKSTOP_FACTOR = 30
_SHORTEST_BACKSTOP = 60
_START_SECONDS = 60
# Even a very busy machine gives a process some time within this many seconds.
_SURELY_WAITING = 3


class Stopped(Exception):
    """The worker is no use any more. `str()` completes "It was stopped because it …"."""

    def __init__(self, reason: str, where: tuple[str, int, str] = ("", 0, "")) -> None:
        super().__init__(reason)
        self.where = where


class OutOfTime(Stopped):
    def __init__(self, limits: Limits) -> None:
        seconds = limits.seconds_per_part
        super().__init__(f"used up the time limit of {seconds:g} s for all of this part's tests")


def too_slow(seconds: float) -> str:
    return f"was still running at the time limit of {seconds:g} s"


def too_large(limits: Limits) -> str:
    return f"needed more than the memory limit of {limits.memory_mb:g} MB"


class Supervisor:
    def __init__(self, launcher: Launcher, limits: Limits, allowance: float) -> None:
        """`allowance` is what is left of the part's time."""
        self._launcher = launcher
        self._limits = limits
        self._allowance = allowance
        self._channel = launcher.start()
        self._channel.settimeout(_TICK)
        self._buffer = bytearray()
        self._outbox = memoryview(b"")
        self._process: psutil.Process | None = None
        self._status: int | None = None
        self._looked = time.monotonic()
        self._cpu = self._cpu_at_start = self._blocked = 0.0
        self._idle_ticks = self.received = 0
        try:
            pid, self.guards = fields(self.receive(_START_SECONDS), int, list)
        except Stopped as stop:
            self.close()
            raise RuntimeError(f"a worker could not start: it {stop}") from None
        self._process = psutil.Process(pid)
        self._cpu = self._cpu_at_start = sum(self._process.cpu_times()[:2])

    @property
    def spent(self) -> float:
        return self._cpu - self._cpu_at_start + self._blocked

    def close(self) -> int:
        if self._status is None:
            self._status = self._launcher.stop()
            self._channel.close()
        return self._status

    def send(self, request: bytes) -> None:
        """It goes out during `receive`, so a worker that stops reading cannot block us."""
        self._outbox = memoryview(len(request).to_bytes(8) + request)

    def receive(self, seconds: float, answer: Callable[[Any], bytes] | None = None) -> Any:
        """`answer` serves the worker's calls of a function that a test has passed to it."""
        while True:
            line = self._next_line(seconds)
            self.received += len(line)
            kind, body = from_line(line)
            if kind != "callback" or answer is None:
                break
            self.send(answer(body))
        if kind == "overran":
            function, number, text = fields(body, str, int, str)
            raise Stopped(too_slow(seconds), (function[:100], number % 10**7, text[:200]))
        if kind != "done":
            raise Garbled
        return body

    def _next_line(self, seconds: float) -> bytes:
        started, spent_before = time.monotonic(), None
        searched, was_silent = 0, False
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched, late = len(self._buffer), ""
            if searched > MAX_REPLY:
                raise Stopped(f"returned more than the limit of {MAX_REPLY // 10**6} MB of data")
            if time.monotonic() - self._looked >= _TICK:
                self._look(was_silent)
                spent_before = self.spent if spent_before is None else spent_before
                backstop = max(_SHORTEST_BACKSTOP, _BACKSTOP_FACTOR * seconds)
                if self.spent - spent_before > seconds + _GRACE:
                    late = too_slow(seconds)
                elif self._looked - started > backstop:
                    late = f"had not finished after {backstop:g} s on the clock"
            # The time may belong to later calls, if this one's reply is already on its way.
            was_silent = not self._exchange()
            if late and self._buffer.find(b"\n", searched) < 0:
                raise Stopped(late)
        line = bytes(self._buffer[:end])
        del self._buffer[: end + 1]
        return line

    def _exchange(self) -> bool:
        """Sends and receives what it can within a tick. Returns whether anything came."""
        try:
            with contextlib.suppress(TimeoutError, BrokenPipeError):
                while self._outbox:
                    self._outbox = self._outbox[self._channel.send(self._outbox) :]
            data = self._channel.recv(1 << 18)
        except TimeoutError:
            return False
        except ConnectionError:
            data = b""
        if not data:
            raise Stopped(_how_it_ended(self.close()))
        self._buffer += data
        return True

    def _look(self, was_silent: bool) -> None:
        self._looked = time.monotonic()
        if self._process is None:
            return
        try:
            with self._process.oneshot():
                cpu = sum(self._process.cpu_times()[:2])
                is_asleep = self._process.status() == psutil.STATUS_SLEEPING
                memory = self._process.memory_info().rss
        except psutil.Error:  # it has just ended, which the next read will show
            return
        self._idle_ticks = self._idle_ticks + 1 if was_silent and cpu == self._cpu else 0
        if sys.platform != "linux":  # where a process that waits is still said to be running
            is_asleep = self._idle_ticks > _SURELY_WAITING / _TICK
        if self._idle_ticks and is_asleep:
            self._blocked += _TICK
        self._cpu = cpu
        if memory > self._limits.memory_mb * 2**20:
            raise Stopped(too_large(self._limits))
        if self.spent > self._allowance:
            raise OutOfTime(self._limits)


def _how_it_ended(status: int) -> str:
    # Windows reports a crash as a large exit code.
    crashed = status >= 0xC0000000 or (status < 0 and -status != getattr(signal, "SIGKILL", 0))
    return "crashed Python" if crashed else "ended the Python process"

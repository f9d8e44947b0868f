"""Serves one marker's requests for one part of one notebook."""

import os
import pickle
from collections.abc import Callable
from typing import Any, BinaryIO

from wordgrid.checking.calls import Call, Outcome
from wordgrid.checking.observe import observe, problem_from
from wordgrid.checking.runner import LocalRunner, ends_batch

from . import messages
from .namespace import Loader, new_namespace
from .objects import Objects
from .timer import Timer

MakeTimer = Callable[[dict[str, Any], Callable[[list[Any]], None]], Timer]


class Worker:
    def __init__(self, requests: BinaryIO, replies: int, make_timer: MakeTimer) -> None:
        self._requests = requests
        self._replies = replies
        self._namespace = new_namespace()
        self._timer = make_timer(self._namespace, lambda where: self._send("overran", where))
        self.operate = Objects(
            self._namespace, self._timer, self._send, self._serve_until_answer
        ).operate

    def serve(self, guards: list[str]) -> None:
        self._send("done", [os.getpid(), guards])
        self._serve_until_answer()

    def _serve_until_answer(self) -> bytes:
        """An answer comes only when this worker has asked the marker to call a test's function."""
        while size := self._requests.read(8):
            name, arguments = pickle.loads(self._requests.read(int.from_bytes(size)))
            if name == "answer":
                return bytes(arguments)
            getattr(self, name)(*arguments)
        os._exit(0)

    def _send(self, kind: str, body: Any) -> None:
        line = memoryview(messages.to_line(kind, body))
        while line:
            line = line[os.write(self._replies, line) :]

    def load(
        self,
        files: dict[str, str],
        steps: list[tuple[messages.CompiledStatement, float]],
        called: set[str],
        spare: float,
    ) -> None:
        loader = Loader(self._namespace, self._timer, called)
        for problem, printed, spent in loader.run(files, steps, spare):
            self._send("done", [messages.encode_problem(problem), printed, spent])
        self._send("done", loader.finish())

    def run(self, calls: list[Call], helpers: str, trace: bool, first: float, later: float) -> None:
        """`first` and `later` are the calls' time limits."""
        self._timer.seconds = first
        with LocalRunner(self._namespace).prepared(helpers):
            for call in calls:
                outcome = self._observe(call, trace)
                self._send("done", messages.encode_outcome(outcome))
                self._timer.seconds = later
                if ends_batch(outcome):
                    break

    def _observe(self, call: Call, trace: bool) -> Outcome:
        try:
            return observe(self._namespace, call, self._timer, trace)
        except KeyboardInterrupt as error:  # nobody can press the stop button here
            return Outcome(problem=problem_from(error, call.name, self._namespace))

"""Serves one marker's requests for one part of one notebook."""

import io
import operator
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from wordgrid.checking.calls import Call, Opaque, Outcome
from wordgrid.checking.observe import observe, problem_from
from wordgrid.checking.plain import MAX_TEXT, to_plain
from wordgrid.checking.printed import Printed
from wordgrid.checking.runner import LocalRunner, ends_batch

from . import messages
from .namespace import Loader, new_namespace
from .timer import Timer

MakeTimer = Callable[[dict[str, Any], Callable[[list[Any]], None]], Timer]

# What a stand-in can ask of the object that it stands for.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(getattr, setattr, isinstance, str, repr, bool, len, list),
        *(operator.call, operator.getitem),
    )
}


class Worker:
    def __init__(self, requests: BinaryIO, replies: int, make_timer: MakeTimer) -> None:
        self._requests = requests
        self._replies = replies
        self._namespace = new_namespace()
        self._timer = make_timer(self._namespace, lambda where: self._send("overran", where))
        self._objects: list[Any] = []

    def serve(self, guards: list[str]) -> None:
        self._send("done", [os.getpid(), guards])
        while size := self._requests.read(8):
            unpickler = _Unpickler(io.BytesIO(self._requests.read(int.from_bytes(size))))
            unpickler.objects = self._objects
            name, arguments = unpickler.load()
            getattr(self, name)(*arguments)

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

    def operate(
        self,
        label: str,
        operation: str,
        operands: tuple[Any, ...],
        keywords: dict[str, Any],
        files: dict[str, bytes],
        seconds: float,
    ) -> None:
        """Replies with the outcome, the result's number if it is not plain, and the operands."""
        for name, content in files.items():
            Path(name).write_bytes(content)
        function = self._look_up if operation == "look_up" else _OPERATIONS[operation]
        value = problem = handle = None
        self._timer.seconds = seconds
        with Printed(MAX_TEXT) as printed:
            try:
                result = self._timer.call(lambda: function(*operands, **keywords))
                value = to_plain(result)
            except BaseException as error:
                problem = problem_from(error, label, self._namespace)
        if isinstance(value, Opaque):
            handle = [len(self._objects), *_given_base(result)]
            self._objects.append(result)
        outcome = messages.encode_outcome(Outcome(value, printed.text, problem=problem))
        after = [messages.encode(to_plain(item)) for item in (*operands, *keywords.values())]
        self._send("done", [outcome, handle, after])

    def _look_up(self, name: str) -> Any:
        if name not in self._namespace:
            raise NameError(f"name {name!r} is not defined")
        return self._namespace[name]


def _given_base(value: object) -> tuple[str, str]:
    """The nearest ancestor of this class, or of this object's, that the student didn't write."""
    ancestry = (value if isinstance(value, type) else type(value)).__mro__
    given = [(str(c.__module__), c.__name__) for c in ancestry if c.__module__ != "__main__"]
    return min(given, key=lambda base: base[0] in sys.stdlib_module_names)


class _Unpickler(pickle.Unpickler):
    objects: list[Any]

    def persistent_load(self, number: int) -> Any:
        return self.objects[number]

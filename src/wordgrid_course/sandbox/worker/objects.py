"""The worker's end of the stand-ins: does to the student's objects what a test does to those."""

import contextlib
import io
import operator
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from wordgrid.checking.calls import Opaque, Outcome
from wordgrid.checking.observe import look_up, problem_from
from wordgrid.checking.plain import MAX_TEXT, to_plain
from wordgrid.checking.printed import Printed, replaced

from . import messages
from .timer import Timer

# What a stand-in can ask of the object that it stands for.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(getattr, setattr, isinstance, str, repr, bool, len, list),
        *(operator.call, operator.getitem),
    )
}


class Objects:
    def __init__(
        self,
        namespace: dict[str, Any],
        timer: Timer,
        send: Callable[[str, Any], None],
        wait_for_answer: Callable[[], bytes],
    ) -> None:
        self._namespace, self._timer = namespace, timer
        self._send, self._wait_for_answer = send, wait_for_answer
        self._objects: list[Any] = []
        # The student's own definitions, while a test has deleted or replaced them.
        self._set_aside: dict[str, Any] = {}

    def operate(self, label: str, operation: str, request: bytes, seconds: float) -> None:
        """Replies with the outcome, the result's handle if it is not plain, and the operands."""
        function = self._look_up if operation == "look_up" else _OPERATIONS[operation]
        value = problem = handle = None
        operands, keywords = (), {}
        self._timer.seconds = seconds
        with Printed(MAX_TEXT) as printed:
            try:
                operands, keywords, files, rebound = self._unpickled(request)
                for name, content in files.items():
                    Path(name).write_bytes(content)
                with self._rebinding(rebound):
                    result = self._timer.call(lambda: function(*operands, **keywords))
                value, handle = self._described(result)
            except BaseException as error:
                problem = problem_from(error, label, self._namespace)
        outcome = messages.encode_outcome(Outcome(value, printed.text, problem=problem))
        after = [messages.encode(to_plain(item)) for item in (*operands, *keywords.values())]
        self._send("done", [outcome, handle, after])

    def _look_up(self, name: str) -> Any:
        return look_up(self._namespace | self._set_aside, name)

    @contextlib.contextmanager
    def _rebinding(self, rebound: dict[str, Any]) -> Iterator[None]:
        """Ellipsis stands for a name that the test has deleted."""
        own = {name: self._namespace[name] for name in rebound if name in self._namespace}
        with replaced(self._set_aside, own | self._set_aside), replaced(self._namespace, rebound):
            for name in (name for name in rebound if rebound[name] is ...):
                del self._namespace[name]
            yield

    def _described(self, result: Any) -> tuple[Any, Any]:
        if not isinstance(value := to_plain(result), Opaque):
            return value, None
        self._objects.append(result)
        ancestry = (result if isinstance(result, type) else type(result)).__mro__
        return value, [len(self._objects) - 1, [[str(c.__module__), c.__name__] for c in ancestry]]

    def _unpickled(self, data: bytes) -> Any:
        class Unpickler(pickle.Unpickler):
            def persistent_load(_, key: tuple[str, int]) -> Any:
                kind, number = key
                return self._objects[number] if kind == "object" else self._callback(number)

        return Unpickler(io.BytesIO(data)).load()

    def _callback(self, number: int) -> Callable[..., Any]:
        """The test's function stays in the marker, so neither its code nor its name shows here."""

        def function(*args: Any, **keywords: Any) -> Any:
            given = (*args, *keywords.values())
            described = [[messages.encode(v), handle] for v, handle in map(self._described, given)]
            self._send("callback", [number, described, list(keywords)])
            result, error, printed, after = self._unpickled(self._wait_for_answer())
            sys.stdout.write(printed)
            for original, changed in zip(given, after, strict=False):
                messages.update_in_place(original, changed)
            if error:
                raise messages.built_in_exception(*error)
            return result

        return function

"""Stand-ins for the student's functions and objects, so that a test can be a plain `assert`.

Plain results come back as copies. Any other result becomes another stand-in, equal only to itself.
A function that a test passes stays in the trusted process, and the worker calls back to it.
"""

import functools
import io
import pickle
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from types import BuiltinFunctionType, FunctionType
from typing import Any

from wordgrid.checking.calls import Call, Problem
from wordgrid.checking.observe import message_of
from wordgrid.checking.plain import MAX_TEXT, is_plain
from wordgrid.checking.printed import Printed

from .runner import ConfinedRunner
from .supervisor import Supervisor
from .worker.messages import (
    Garbled,
    built_in_exception,
    decode_outcome,
    fields,
    texts,
    update_in_place,
)

_Recipe = tuple[str, tuple[Any, ...], dict[str, Any]]


# How deep a test's function and the student's code may call each other.
_MAX_DEPTH = 20
_UNSENDABLE = (
    "The grader runs students' code in a process of its own, and cannot send it this value ({}). "
    "Pass plain data, a function, or an object of a class that students are given or write."
)


class Forwarder:
    def __init__(self, runner: ConfinedRunner, folder: Path, namespace: dict[str, Any]) -> None:
        """`folder` is where test cells make files. One that is passed by name is sent along."""
        self._runner = runner
        self._folder = folder
        self._namespace = namespace
        self.part = ""
        # The cell's own output, where nothing that the student prints may appear.
        self.cell_output: object = None
        # The notebook's functions. If a test deletes or replaces one, the student's code sees it.
        self.definitions: dict[str, Any] = {}
        self._callbacks: dict[Supervisor, list[Callable[..., Any]]] = defaultdict(list)
        # The student's functions that are waiting for one of the test's, outermost first.
        self._waiting: list[str] = []

    def look_up(self, name: str, is_definition: bool) -> Any:
        """A function or class is not fetched until it is used."""
        if not is_definition:
            return self.operate(name, "look_up", name)
        self.definitions[name] = StandIn(self, _Remote(name, ("look_up", (name,), {})))
        return self.definitions[name]

    def operate(self, label: str, operation: str, /, *operands: Any, **keywords: Any) -> Any:
        remote = _Remote(label, (operation, operands, keywords))
        value, printed = self._perform(remote)
        if printed and sys.stdout is not self.cell_output:
            sys.stdout.write(printed)
        if isinstance(value, Problem):
            raise _exception_for(value)
        return StandIn(self, remote) if remote.worker else value

    def fetch(self, remote: "_Remote") -> None:
        """Makes the object, or makes it again in the way that it was made first."""
        value, _ = self._perform(remote)
        if isinstance(value, Problem):
            raise _exception_for(value)

    def _perform(self, remote: "_Remote") -> tuple[Any, str]:
        operation, operands, keywords = remote.recipe
        files: dict[str, bytes] = {}
        sent = tuple(self._with_file(operand, files) for operand in operands)
        named = {key: self._with_file(value, files) for key, value in keywords.items()}
        # An inner call runs on the outer one's time, and is not to blame when that runs out.
        timed = self._waiting[0] if self._waiting else remote.label
        seconds = self._runner.patience.seconds((timed, ""))
        with self._runner.worker_for(self.part, timed) as worker:
            pass
        rebound = self._rebound() if operation == "call" else {}
        request = self._pickled((sent, named, files, rebound), worker)
        with self._runner.worker_for(self.part, timed) as worker:
            worker.send(pickle.dumps(("operate", (remote.label, operation, request, seconds))))
            reply = worker.receive(seconds, functools.partial(self._answer, worker, remote.label))
            body, handle, after = fields(reply, object, object, list)
            outcome = self._runner.checked(decode_outcome(body), Call(remote.label, ()))
            remote.attach(worker, handle)
        if operation == "call":
            self._runner.patience.returned((remote.label, ""))
        for original, changed in zip((*operands, *keywords.values()), after, strict=False):
            update_in_place(original, changed)
        return outcome.problem or outcome.value, outcome.printed

    def _rebound(self) -> dict[str, Any]:
        now = {name: self._namespace.get(name, ...) for name in self.definitions}
        rebound = {
            name: value for name, value in now.items() if value is not self.definitions[name]
        }
        return rebound | {n: self._namespace[n] for n in ("print", "input") if n in self._namespace}

    def _answer(self, worker: Supervisor, label: str, request: Any) -> bytes:
        """Calls a function that a test gave this worker, on plain data and stand-ins only."""
        number, described, names = fields(request, int, list, list)
        texts(names)
        if not 0 <= number < len(self._callbacks[worker]) or len(names) > len(described):
            raise Garbled
        given = []
        for value, handle in (fields(each, object, object) for each in described):
            remote = _Remote(label, ("look_up", (f"an object from {label}",), {}))
            remote.attach(worker, handle)
            given.append(StandIn(self, remote) if remote.worker else value)
        split = len(given) - len(names)
        self._waiting.append(label)
        with Printed(MAX_TEXT) as printed:
            try:
                if len(self._waiting) > _MAX_DEPTH:
                    raise RecursionError("the test's function was called too deep inside itself")
                function, keywords = (
                    self._callbacks[worker][number],
                    zip(names, given[split:], strict=True),
                )
                result = function(*given[:split], **dict(keywords))
                after = [each if is_plain(each) else None for each in given]
                answer = self._pickled((result, None, printed.text, after), worker)
            except Exception as error:
                kind = next(c for c in type(error).__mro__ if c.__module__ == "builtins")
                answer = pickle.dumps((None, (kind.__name__, message_of(error)), printed.text, ()))
            finally:
                self._waiting.pop()
        return pickle.dumps(("answer", answer))

    def _pickled(self, value: Any, worker: Supervisor) -> bytes:
        class Pickler(pickle.Pickler):
            def persistent_id(_, item: Any) -> tuple[str, int] | None:
                if type(item) is StandIn:
                    return "object", self._handle(item._remote, worker)
                if not _stays_here(item):
                    return None
                self._callbacks[worker].append(item)
                return "function", len(self._callbacks[worker]) - 1

        file = io.BytesIO()
        try:
            Pickler(file).dump(value)
        except (pickle.PicklingError, AttributeError) as error:
            raise TypeError(_UNSENDABLE.format(error)) from None
        return file.getvalue()

    def _handle(self, remote: "_Remote", worker: Supervisor) -> int:
        if remote.worker is not worker:
            self.fetch(remote)
        if remote.worker is not worker:
            raise TypeError(f"{remote.label} is not a function or an object")
        return remote.handle

    def _with_file(self, value: Any, files: dict[str, bytes]) -> Any:
        if not issubclass(type(value), str | Path):
            return value
        try:
            path = Path(value).resolve()
            if not (path.is_relative_to(self._folder) and path.is_file()):
                return value
        except (OSError, ValueError):
            return value
        files[path.name] = path.read_bytes()
        return type(value)(path.name)


class _Remote:
    """An object in a worker, and how to make it."""

    def __init__(self, label: str, recipe: _Recipe) -> None:
        self.label = label
        self.recipe = recipe
        self.worker: Supervisor | None = None
        self.handle = 0
        self.base: type = object

    def attach(self, worker: Supervisor, handle: Any) -> None:
        if handle is None:
            return
        self.worker, (self.handle, ancestry) = worker, fields(handle, int, list)
        known: list[tuple[bool, int, Any]] = []
        for module, name in (fields(ancestor, str, str) for ancestor in ancestry):
            found = getattr(sys.modules.get(module), "__dict__", {}).get(name)
            if issubclass(type(found), type):
                known.append((module in sys.stdlib_module_names, len(known), found))
        # The nearest class that the test can name too, and a given one before a mixin.
        self.base = min(known)[2] if known else object


def _forwarded(operation: str) -> Callable[..., Any]:
    def method(self: "StandIn", /, *operands: Any, **keywords: Any) -> Any:
        return self._forwarder.operate(self._remote.label, operation, self, *operands, **keywords)

    return method


class StandIn:
    __module__ = "__main__"  # as for everything else that a notebook defines
    _forwarder: Forwarder
    _remote: _Remote

    def __init__(self, forwarder: Forwarder, remote: _Remote) -> None:
        vars(self).update(_forwarder=forwarder, _remote=remote)

    __call__ = _forwarded("call")
    __str__ = _forwarded("str")
    __repr__ = _forwarded("repr")
    __bool__ = _forwarded("bool")
    __len__ = _forwarded("len")
    __getitem__ = _forwarded("getitem")
    __setattr__ = _forwarded("setattr")

    def __getattr__(self, name: str) -> Any:
        return self._forwarder.operate(name, "getattr", self, name)

    def __iter__(self) -> Any:
        # `in` uses this too, so it cannot be fooled by an object that claims to hold everything.
        return iter(self._forwarder.operate(self._remote.label, "list", self))

    def __instancecheck__(self, other: object) -> bool:
        return self._forwarder.operate(self._remote.label, "isinstance", other, self) is True

    @property
    def __doc__(self) -> Any:  # type: ignore[override]
        return self.__getattr__("__doc__")

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Lets `isinstance` hold for a given class that the student's class extends."""
        return StandIn if self._remote.base is object else self._remote.base

    @property
    def __bases__(self) -> tuple[type, ...]:
        """The same for `issubclass`."""
        self._forwarder.fetch(self._remote)
        return (self._remote.base,)


def _stays_here(item: Any) -> bool:
    """Whether this is something to call that a worker cannot simply import."""
    if not callable(item) or isinstance(item, type | BuiltinFunctionType):
        return False
    if not isinstance(item, FunctionType):
        return True
    return item.__module__.startswith(("__main__", "wordgrid_course")) or "<" in item.__qualname__


def _exception_for(problem: Problem) -> Exception:
    error = built_in_exception(problem.exception or "NameError", problem.message)
    vars(error)["problem"] = problem
    return error

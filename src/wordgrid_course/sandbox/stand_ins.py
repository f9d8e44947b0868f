"""Stand-ins for the student's functions and objects, so that a test can be a plain `assert`.

Plain results come back as copies. Any other result becomes another stand-in, equal only to itself.
"""

import builtins
import io
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wordgrid.checking.calls import Call, Problem

from .runner import ConfinedRunner
from .supervisor import Supervisor
from .worker.messages import decode_outcome, fields

_Recipe = tuple[str, tuple[Any, ...], dict[str, Any]]


class Forwarder:
    def __init__(self, runner: ConfinedRunner, folder: Path) -> None:
        """`folder` is where test cells make files. One that is passed by name is sent along."""
        self._runner = runner
        self._folder = folder
        self.part = ""
        # The cell's own output, where nothing that the student prints may appear.
        self.cell_output: object = None

    def look_up(self, name: str, is_definition: bool) -> Any:
        """A function or class is not fetched until it is used."""
        if is_definition:
            return StandIn(self, _Remote(name, ("look_up", (name,), {})))
        return self.operate(name, "look_up", name)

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
        seconds = self._runner.patience.seconds(remote.label)
        with self._runner.worker_for(self.part, remote.label) as worker:
            pass
        pickler = _Pickler(lambda other: self._handle(other, worker))
        request = pickler.dumps(("operate", (remote.label, operation, sent, named, files, seconds)))
        with self._runner.worker_for(self.part, remote.label) as worker:
            worker.send(request)
            body, handle, after = fields(worker.receive(seconds), object, object, list)
            outcome = self._runner.checked(decode_outcome(body), Call(remote.label, ()))
            if handle is not None:
                remote.handle, module, name = fields(handle, int, str, str)
                base = getattr(sys.modules.get(module), "__dict__", {}).get(name)
                remote.base = base if isinstance(base, type) else object
                remote.worker = worker
        if operation == "call":
            self._runner.patience.returned(remote.label)
        for original, changed in zip((*operands, *keywords.values()), after, strict=False):
            _update(original, changed)
        return outcome.problem or outcome.value, outcome.printed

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


class _Pickler(pickle.Pickler):
    def __init__(self, handle_of: Callable[[_Remote], int]) -> None:
        self._file = io.BytesIO()
        self._handle_of = handle_of
        super().__init__(self._file)

    def persistent_id(self, value: Any) -> int | None:
        return self._handle_of(value._remote) if type(value) is StandIn else None

    def dumps(self, value: Any) -> bytes:
        self.dump(value)
        return self._file.getvalue()


def _forwarded(operation: str) -> Callable[..., Any]:
    def method(self: "StandIn", /, *operands: Any, **keywords: Any) -> Any:
        return self._forwarder.operate(self._remote.label, operation, self, *operands, **keywords)

    return method


class StandIn:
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


def _update(original: Any, changed: Any) -> None:
    """Repeats, on the test's own argument, what the student's code did to its copy."""
    if type(original) is not type(changed) or not _is_plain(original) or original == changed:
        return
    if type(original) is list:
        original[:] = changed
    elif type(original) in (dict, set):
        original.clear()
        original.update(changed)


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple, set):
        return all(map(_is_plain, value))
    if type(value) is dict:
        return all(map(_is_plain, value.items()))
    return value is None or type(value) in (bool, int, float, str)


def _exception_for(problem: Problem) -> Exception:
    """The built-in exception of the same name, so that a test can expect it."""
    kind = getattr(builtins, problem.exception, None)
    # These two would quietly end the test's own loop.
    quiet = (StopIteration, StopAsyncIteration)
    if isinstance(kind, type) and issubclass(kind, Exception) and not issubclass(kind, quiet):
        try:
            return kind(problem.message)
        except TypeError:
            pass
    return RuntimeError(f"{problem.exception}: {problem.message}")

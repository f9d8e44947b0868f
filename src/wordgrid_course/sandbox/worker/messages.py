"""What passes between a marker and its worker.

Requests are pickles, since the marker is trusted. Replies are lines of JSON that the marker
checks field by field, since the student's code can write whatever it likes.
"""

import builtins
import json
from typing import Any, NamedTuple

import wordgrid
from wordgrid.checking.calls import (
    Call,
    Frame,
    Held,
    Look,
    Opaque,
    Outcome,
    Problem,
    Recording,
    Step,
    Trace,
    Tryout,
)
from wordgrid.checking.plain import MAX_TEXT, is_plain

MAX_REPLY = 4_000_000

# The given functions that do nothing in a worker.
SILENCED = wordgrid._DISPLAYS | {"check", "checkRules"}
_PROBLEM_KINDS = ("missing", "unattempted", "raised", "limit")


class CompiledStatement(NamedTuple):
    """A top-level statement, with the least and the most seconds that it may take."""

    code: bytes
    cell: int
    binds: tuple[str, ...]
    least: float
    most: float

    def seconds(self, spare: float) -> float:
        return max(self.least, min(self.most, spare))


class Load(NamedTuple):
    """The statements share `spare_seconds`. Without `repairs`, a cell ends at its first error."""

    files: dict[str, str]
    statements: list[CompiledStatement]
    called: set[str]
    spare_seconds: float
    repairs: bool
    wants_sources: bool


class Batch(NamedTuple):
    """`helpers` is compiled code. With `one_by_one`, each outcome is sent at once."""

    calls: list[Call]
    helpers: bytes
    trace: bool
    first_seconds: float
    later_seconds: float
    one_by_one: bool


class Garbled(Exception):
    """A reply that no honest worker sends."""


def do_nothing(*args: object, **kwargs: object) -> None:
    pass


def encode(value: Any) -> Any:
    """Plain data, in the types that JSON has."""
    kind = type(value)
    if kind is list:
        return [encode(item) for item in value]
    if kind is tuple:
        return {"t": [encode(item) for item in value]}
    if kind is set:
        return {"s": [encode(item) for item in value]}
    if kind is dict:
        return {"d": [encode(pair) for pair in value.items()]}
    if kind is Opaque:
        return {"o": [value.type_name]}
    return value


def _opaque(items: list[Any]) -> Opaque:
    return Opaque(fields(items, str)[0][:100])


_DECODERS: dict[str, Any] = {"t": tuple, "s": set, "d": dict, "o": _opaque}


def _decode_object(pairs: list[tuple[str, Any]]) -> Any:
    ((tag, items),) = pairs
    if type(items) is not list:
        raise Garbled
    return _DECODERS[tag](items)


_decode = json.JSONDecoder(object_pairs_hook=_decode_object).decode
_dump = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def to_line(kind: str, body: Any, steps: int) -> bytes:
    return _dump([kind, body, steps]).encode("ascii") + b"\n"


def from_line(line: bytes) -> tuple[str, Any, int]:
    try:
        kind, body, steps = fields(_decode(line.decode("ascii")), str, object, int)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Garbled from None
    return kind, body, max(steps, 0)


def fields(body: Any, *types: type) -> list[Any]:
    """The body, if it is a list of exactly these types; `object` stands for any."""
    if type(body) is not list or len(body) != len(types):
        raise Garbled
    for item, expected in zip(body, types, strict=True):
        if type(item) is not expected and expected is not object:
            raise Garbled
    return body


def texts(body: list[Any]) -> list[str]:
    return fields(body, *[str] * len(body))


def encode_problem(problem: Problem | None) -> Any:
    return problem and list(vars(problem).values())


def decode_problem(body: Any) -> Problem | None:
    if body is None:
        return None
    kinds = str, str, str, str, int, str, str
    kind, message, exception, function, number, line, values = fields(body, *kinds)
    if kind not in _PROBLEM_KINDS or not 0 <= number < 10**7:
        raise Garbled
    where = function[:100], number, line[:200]
    return Problem(kind, message[:500], exception[:100], *where, values[:300])


def encode_outcome(outcome: Outcome) -> Any:
    trace = outcome.trace and [outcome.trace.nested_loop, encode(outcome.trace.calls)]
    problem = encode_problem(outcome.problem)
    return [
        encode(outcome.value),
        outcome.printed,
        outcome.changed,
        problem,
        trace,
        outcome.shared,
        encode(outcome.arguments),
    ]


def decode_outcome(body: Any) -> Outcome:
    kinds = object, str, bool, object, object, bool, object
    value, printed, changed, problem, trace, shared, arguments = fields(body, *kinds)
    return Outcome(
        value,
        printed[:MAX_TEXT],
        changed,
        decode_problem(problem),
        _trace(trace),
        shared,
        arguments,
    )


def encode_tryout(tryout: Tryout) -> Any:
    recorded = [*map(list, (tryout.lines, tryout.attributes, tryout.definitions))]
    return [[*map(encode_outcome, tryout.outcomes)], tryout.steps, *recorded]


def decode_tryout(body: Any) -> Tryout:
    outcomes, steps, lines, *names = fields(body, list, int, list, list, list)
    attributes, definitions = (tuple(filter(str.isidentifier, texts(n)[:500])) for n in names)
    numbers = tuple(fields(lines, *[int] * len(lines)))
    return Tryout([*map(decode_outcome, outcomes)], max(steps, 0), numbers, attributes, definitions)


def encode_recording(recording: Recording) -> Any:
    def held(each: Held | None) -> Any:
        return each and [encode(each.value), each.identity]

    steps = [
        [*step[:4], held(step.value), step.text, changes, step.looks, step.printed]
        for step in recording.steps
        for changes in [[[name, held(new)] for name, new in step.changes.items()]]
    ]
    rest = recording.frames, recording.sources, recording.capped, recording.is_blind
    return [encode_outcome(recording.outcome), steps, *rest]


def decode_recording(body: Any) -> Recording:
    """Its types are sure. Whether its numbers make sense is for its reader to find."""
    outcome, steps, frames, sources, capped, is_blind = fields(body, *[list] * 4, str, bool)
    frames = [fields(frame, str, list, int, int) for frame in frames]
    sources = [fields(source, int, list) for source in sources]
    return Recording(
        decode_outcome(outcome),
        [*map(_step, steps)],
        [Frame(name, (*texts(given),), *numbers) for name, given, *numbers in frames],
        [(first, texts(lines)) for first, lines in sources],
        capped[:100],
        is_blind,
    )


def _step(body: Any) -> Step:
    kinds = str, int, int, int, list, str, list, list, int
    kind, frame, line, last, value, text, changes, looks, printed = fields(body, *kinds)
    pairs = (fields(change, str, object) for change in changes)
    changed = {
        name: None if new is None else Held(*fields(new, object, int)) for name, new in pairs
    }
    seen = tuple(
        Look(row, (*fields(cols, *[int] * len(cols)),), wraps)
        for row, cols, wraps in (fields(look, int, list, bool) for look in looks)
    )
    held = Held(*fields(value, object, int))
    return Step(kind, frame, line, last, held, text, changed, seen, printed)


def _trace(body: Any) -> Trace | None:
    if body is None:
        return None
    nested_loop, calls = fields(body, bool, tuple)
    for call in calls:
        callers, _, _ = fields(list(call) if type(call) is tuple else None, tuple, str, int)
        texts(list(callers))
    return Trace(nested_loop, calls)


def update_in_place(original: Any, changed: Any) -> None:
    """Repeats, on an argument, what the other process did to its copy."""
    if type(original) is not type(changed) or not is_plain(original) or original == changed:
        return
    if type(original) is list:
        original[:] = changed
    elif type(original) in (dict, set):
        original.clear()
        original.update(changed)


def built_in_exception(name: str, message: str) -> Exception:
    """The built-in exception of the same name, so that the other process can expect it."""
    kind = getattr(builtins, name, None)
    # These two would quietly end the caller's own loop.
    quiet = (StopIteration, StopAsyncIteration)
    if isinstance(kind, type) and issubclass(kind, Exception) and not issubclass(kind, quiet):
        try:
            return kind(message)
        except TypeError:
            pass
    return RuntimeError(f"{name}: {message}")

"""What passes between a marker and its worker.

Requests are pickles, since the marker is trusted. Replies are lines of JSON that the marker
checks field by field, since the student's code can write whatever it likes.
"""

import json
from typing import Any, NamedTuple

import wordgrid
from wordgrid.checking.calls import Opaque, Outcome, Problem, Trace
from wordgrid.checking.plain import MAX_TEXT

MAX_REPLY = 4_000_000

# The given functions that do nothing in a worker.
SILENCED = wordgrid._DISPLAYS | {"check"}
_PROBLEM_KINDS = ("missing", "unattempted", "raised", "limit")


class CompiledStatement(NamedTuple):
    """A compiled top-level statement."""

    code: bytes
    binds: tuple[str, ...]
    is_optional: bool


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


def to_line(kind: str, body: Any) -> bytes:
    return _dump([kind, body]).encode("ascii") + b"\n"


def from_line(line: bytes) -> tuple[str, Any]:
    try:
        kind, body = fields(_decode(line.decode("ascii")), str, object)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise Garbled from None
    return kind, body


def fields(body: Any, *types: type) -> list[Any]:
    """The body, if it is a list of exactly these types; `object` stands for any."""
    if type(body) is not list or len(body) != len(types):
        raise Garbled
    for item, expected in zip(body, types, strict=True):
        if type(item) is not expected and expected is not object:
            raise Garbled
    return body


def encode_problem(problem: Problem | None) -> Any:
    return problem and list(vars(problem).values())


def decode_problem(body: Any) -> Problem | None:
    if body is None:
        return None
    kind, message, exception, function, number, line = fields(body, str, str, str, str, int, str)
    if kind not in _PROBLEM_KINDS or not 0 <= number < 10**7:
        raise Garbled
    return Problem(kind, message[:500], exception[:100], function[:100], number, line[:200])


def encode_outcome(outcome: Outcome) -> Any:
    trace = outcome.trace and [outcome.trace.nested_loop, encode(outcome.trace.calls)]
    problem = encode_problem(outcome.problem)
    return [encode(outcome.value), outcome.printed, outcome.changed, problem, trace, outcome.shared]


def decode_outcome(body: Any) -> Outcome:
    kinds = object, str, bool, object, object, bool
    value, printed, changed, problem, trace, shared = fields(body, *kinds)
    return Outcome(
        value, printed[:MAX_TEXT], changed, decode_problem(problem), _trace(trace), shared
    )


def _trace(body: Any) -> Trace | None:
    if body is None:
        return None
    nested_loop, calls = fields(body, bool, tuple)
    for call in calls:
        callers, _, _ = fields(list(call) if type(call) is tuple else None, tuple, str, int)
        fields(list(callers), *[str] * len(callers))
    return Trace(nested_loop, calls)

"""Fits working helpers into a notebook, so that code written for the student's own still runs."""

import functools
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any


def grafted(working: dict[str, Any], namespace: dict[str, Any]) -> dict[str, Any]:
    """The working definitions, under every name that the student has for their own."""
    replacements = dict(working)
    for name, given in working.items():
        own = namespace.get(name)
        if isinstance(given, type) and isinstance(own, type):
            fitted: Any = _with_extras(given, own)
        elif isinstance(given, FunctionType) and isinstance(own, FunctionType):
            fitted = _with_signature(given, own)
        else:
            continue
        aliases = (alias for alias, value in list(namespace.items()) if value is own)
        replacements |= {
            alias: fitted for alias in aliases if alias == name or alias not in working
        }
    return replacements


def _with_signature(given: Callable[..., Any], own: Callable[..., Any]) -> Callable[..., Any]:
    """Takes the student's parameter names. Their extra parameters, such as `debug`, are ignored."""
    count = given.__code__.co_argcount
    names = list(inspect.signature(own).parameters)
    if len(names) < count:
        return given

    def call(*args: Any, **keywords: Any) -> Any:
        named = [keywords[name] for name in names[len(args) : count] if name in keywords]
        if len(args) > len(names) or len(args) + len(named) < count:
            return given(*args, **keywords)
        return given(*args[:count], *named)

    return call


def _with_extras(given: type, own: type) -> type:
    """Adds the student's further methods and attributes, which then use the working search."""
    members: dict[str, Any] = {}
    for base in reversed(own.__mro__):
        for name, member in vars(base).items():
            if name == "isWord" and isinstance(member, FunctionType):
                members[name] = _with_signature(vars(given)[name], member)
            elif not (name.startswith("__") or name == "findPath" or hasattr(given, name)):
                members[name] = member
    if not hasattr(given, "__getattr__"):
        members["__getattr__"] = functools.partialmethod(_set_by_own_init, own)
    return type(given.__name__, (given,), members)


def _set_by_own_init(board: Any, own: type, name: str) -> Any:
    """The student's `__init__` may be the fault, so it runs only if something it sets is wanted."""
    rows = ["".join(row) for row in object.__getattribute__(board, "board")]
    setattr(board, name, value := getattr(own(rows), name))
    return value

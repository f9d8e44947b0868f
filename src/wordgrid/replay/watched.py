"""Strings that note how they are indexed, sliced, looped over, compared and searched."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import index
from typing import Any, Literal, SupportsIndex


@dataclass(frozen=True)
class Look:
    """One thing done to a row. `cols` are in reading order; `detail` is a clause about it."""

    kind: Literal["read", "loop", "compare", "search", "fail"]
    row: int
    cols: range
    detail: str = ""
    success: bool = False
    # Set when a negative index made Python count from the other end.
    wrapped: bool = False


def quoted(text: object) -> str:
    return f'"{str.__str__(text)[:40]}"' if isinstance(text, str) else repr(text)[:40]


class Watched(str):
    """A row, or a piece of one. It behaves as the plain string does."""

    _row: int
    _cols: range
    _note: Callable[[Look], None]

    @classmethod
    def of(cls, text: str, row: int, cols: range, note: Callable[[Look], None]) -> "Watched":
        piece = cls(text)
        piece._row, piece._cols, piece._note = row, cols, note
        return piece

    def _piece(self, key: Any) -> "Watched":
        cols = self._cols[key]
        cols = cols if isinstance(cols, range) else range(cols, cols + 1)
        return Watched.of(str.__getitem__(self, key), self._row, cols, self._note)

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        try:
            str.__getitem__(self, key)
        except IndexError:
            self._note(Look("fail", self._row, self._cols, f"[{key}]"))
            raise
        piece = self._piece(key)
        if isinstance(key, slice):
            ends = ["" if end is None else str(end) for end in (key.start, key.stop, key.step)]
            written = ":".join(ends if key.step else ends[:2])
            wrapped = key.start is not None and index(key.start) < 0
        else:
            written, wrapped = str(key), index(key) < 0
        self._note(Look("read", self._row, piece._cols, f"[{written}]", wrapped=wrapped))
        return piece

    def _letters(self, positions: range) -> Iterator[str]:
        for position in positions:
            letter = self._piece(position)
            self._note(Look("loop", self._row, letter._cols))
            yield letter

    def __iter__(self) -> Iterator[str]:
        return self._letters(range(len(self)))

    def __reversed__(self) -> Iterator[str]:
        return self._letters(range(len(self))[::-1])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str):
            self._note(Look("compare", self._row, self._cols, f"a {type(other).__name__} object"))
            return NotImplemented
        same = str.__eq__(self, other)
        self._note(Look("compare", self._row, self._cols, quoted(other), same))
        return same

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str.__str__(self),)

    def __contains__(self, part: object) -> bool:
        found = str.__contains__(self, part)  # type: ignore[operator]
        asked = f"{quoted(part)} in {quoted(self)} is {found}"
        self._note(Look("search", self._row, self._cols, asked, found))
        return found

    def _search(self, method: str, part: Any, *bounds: Any) -> Any:
        answer = getattr(str, method)(self, part, *bounds)
        cols = self._cols[slice(*(*bounds, None, None)[:2])]
        size = max(map(len, part), default=0) if isinstance(part, tuple) else len(part)
        found = answer >= 0 if method.endswith(("find", "index")) else bool(answer)
        if method == "startswith":
            cols = cols[:size]
        elif method == "endswith":
            cols = cols[-size:]
        elif method != "count" and found:
            cols = self._cols[answer : answer + size]
        arguments = ", ".join(map(quoted, (part, *bounds)))
        asked = f"{quoted(self)}.{method}({arguments}) gives {answer}"
        self._note(Look("search", self._row, cols, asked, found))
        return answer


def _searcher(method: str) -> Callable[..., Any]:
    return lambda self, *args: self._search(method, *args)


for _method in ("find", "rfind", "index", "rindex", "count", "startswith", "endswith"):
    setattr(Watched, _method, _searcher(_method))

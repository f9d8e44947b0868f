"""Writes the autograded notebook. Nothing of the student's in it can run in a browser."""

import html
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..notebooks.masters import Master, MasterCell, squeezed
from ..notebooks.reading import Json, Notebook, cell_name, role
from ..submissions.rebuild import Rebuilt, Slot, rebuild

Output = dict[str, Any]

_MOST_NOTES = 20
_SHOWN_CHARACTERS = 4_000


@dataclass(frozen=True)
class CellResult:
    points: float
    outputs: list[Output]


@dataclass(frozen=True)
class Listing:
    """A faulty part's cell, as it is stored in the autograded notebook.

    `suspects` are pairs of a line's number and a note. `mended` holds the lines that were taken
    out and put in for marking, after `- ` and `+ `, and `charge` is what that cost. `strip` has a
    failing "call" and its decisive "steps", or nothing.
    """

    code: str
    suspects: Sequence[tuple[int, str]] = ()
    mended: Sequence[str] = ()
    charge: float = 0
    strip: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class MarkedNotebook:
    """`points` is by cell id, and None where a person has to mark the cell.

    `text` is the autograded notebook's file. `unanswered` lists untouched solution cells.
    `is_final` is False when the grader itself failed, so that the next run tries again.
    """

    name: str
    text: str
    points: dict[str, float | None]
    max_points: dict[str, float]
    repairs: list[str]
    flags: list[str]
    unanswered: list[str]
    is_final: bool = True
    # What a person has to mark, by cell id.
    answers: dict[str, str] = field(default_factory=dict)

    @cached_property
    def notebook(self) -> dict[str, Any]:
        notebook: dict[str, Any] = json.loads(self.text)
        return notebook


def marked_notebook(
    master: Master,
    rebuilt: Rebuilt,
    points: Mapping[MasterCell, float],
    outputs: Mapping[Slot, list[Output]],
    repairs: list[str],
    flags: list[str],
    listings: Mapping[str, Listing],
    is_final: bool = True,
) -> MarkedNotebook:
    repairs, flags = _tidied(repairs), _tidied(flags)
    cells = [_cell(slot, n, outputs.get(slot, [])) for n, slot in enumerate(rebuilt.slots)]
    notes = [*(f"CHECK: {flag}" for flag in flags), *(f"Repaired: {r}" for r in repairs)]
    notes += [f"{part}: {line}" for part, each in listings.items() for line in each.mended]
    if notes:
        note = {"cell_type": "markdown", "id": "wordgrid-notes", "metadata": {}}
        cells.insert(0, note | {"source": _as_text("\n".join(notes))})
    stored = {part: vars(listing) for part, listing in listings.items()}
    ours = {"repairs": repairs, "flags": flags, "listings": stored, **stored_answers(rebuilt)}
    metadata = master.metadata | {"wordgrid": ours}
    # One cell to a line: json's indenting encoder is many times slower.
    text = '{"cells": [\n' + ",\n".join(map(_dump, cells))
    text += f'\n], "metadata": {_dump(metadata)}, "nbformat": 4, "nbformat_minor": 5}}\n'

    unanswered = [slot.master for slot in rebuilt.slots if slot.master and _is_untouched(slot)]
    by_id = {
        cell.grade_id: 0.0 if cell in unanswered else points.get(cell)
        for cell in master.cells
        if cell.points is not None
    }
    names = [cell.grade_id for cell in unanswered]
    return MarkedNotebook(
        master.name,
        text,
        by_id,
        master.max_points,
        repairs,
        flags,
        names,
        is_final,
        rebuilt.answers,
    )


def stored_answers(rebuilt: Rebuilt) -> dict[str, dict[str, str]]:
    return {"answers": rebuilt.answers, "asides": rebuilt.asides} if rebuilt.answers else {}


def answers_in(notebook: Json) -> dict[str, str]:
    """Of an autograded notebook. One that does not store them apart has them in their cells."""
    found = {}
    for cell in notebook["cells"]:
        if role(cell).get("solution") and role(cell).get("grade"):
            shown = re.fullmatch(r"<pre style=.*?>(.*)</pre>", cell["source"], re.DOTALL)
            found[cell_name(cell)] = html.unescape(shown[1]) if shown else cell["source"]
    return dict(notebook["metadata"].get("wordgrid", {}).get("answers", found))


def unmarked_notebook(master: Master, flags: list[str], is_final: bool = True) -> MarkedNotebook:
    """Zeros, for a notebook that is missing or cannot be read."""
    rebuilt = rebuild(master, Notebook(()))
    cause = "".join(_tidied(flags)[:1])
    error = {"output_type": "error", "ename": "NotMarked", "evalue": cause, "traceback": [cause]}
    outputs = {s: [error] for s in rebuilt.slots if s.master and s.master.role == "test"}
    zeros = dict.fromkeys(master.cells, 0.0)
    return marked_notebook(master, rebuilt, zeros, outputs, [], flags, {}, is_final)


def _dump(value: object) -> str:
    """Half of a surrogate pair, which a student's string can hold, would break every reader."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace").decode("utf-8")


def score_output(points: float) -> Output:
    """How a test cell gives partial credit in nbgrader."""
    result: Output = {"output_type": "execute_result", "execution_count": None, "metadata": {}}
    return result | {"data": {"text/plain": repr(float(points))}}


def printed_output(text: str) -> list[Output]:
    shown = text[:_SHOWN_CHARACTERS]
    return [{"output_type": "stream", "name": "stdout", "text": shown}] if text else []


def _is_untouched(slot: Slot) -> bool:
    cell = slot.master
    return bool(
        cell and cell.role == "solution" and squeezed(slot.source) == squeezed(cell.released)
    )


def _cell(slot: Slot, position: int, outputs: list[Output]) -> dict[str, Any]:
    master = slot.master
    cell = dict(master.json) if master else {"cell_type": slot.kind, "metadata": {}}
    cell |= {"id": (master and master.id) or f"wordgrid-{position}", "source": slot.source}
    if slot.kind == "code":
        return cell | {"execution_count": None, "outputs": outputs}
    if master is None or slot.source not in (master.source, master.released):
        cell["source"] = _as_text(slot.source[: 10 * _SHOWN_CHARACTERS])
    return cell


def _as_text(text: str) -> str:
    """Markdown that shows the text as it is. On one line, so no Markdown rule can start in it."""
    escaped = "".join(c if c.isalnum() or c in " .,:" else f"&#{ord(c)};" for c in text)
    return f'<pre style="white-space: pre-wrap">{escaped}</pre>'


def _tidied(sentences: list[str]) -> list[str]:
    """Without repeats, or control characters that would act on a terminal."""
    unique = list(dict.fromkeys(sentences))
    if len(unique) > _MOST_NOTES:
        unique[_MOST_NOTES:] = [f"And {len(unique) - _MOST_NOTES} more."]
    return ["".join(c if c.isprintable() else "?" for c in sentence) for sentence in unique]

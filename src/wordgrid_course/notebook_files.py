"""Reads the course's own notebooks (masters, releases, marked copies) as plain dicts."""

import json
from pathlib import Path
from typing import Any

from .errors import UserError

Notebook = dict[str, Any]
Cell = dict[str, Any]


def read_notebook(path: Path) -> Notebook:
    try:
        notebook: Notebook = json.loads(path.read_text(encoding="utf-8-sig"))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is not a readable notebook ({error}). "
            "Restore it from a backup, or from .ipynb_checkpoints beside it."
        ) from None
    return notebook


def role(cell: Cell) -> dict[str, Any]:
    """The cell's nbgrader metadata: grade_id, solution, grade, points, locked."""
    found: dict[str, Any] = cell.get("metadata", {}).get("nbgrader", {})
    return found


def cell_name(cell: Cell) -> str:
    return str(role(cell).get("grade_id") or cell.get("id", "without an id"))

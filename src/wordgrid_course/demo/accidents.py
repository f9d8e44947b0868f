"""Things that happen to a notebook on its way back from a student."""

import copy
import json

from ..notebooks.reading import Json, role
from .submissions import Files


def _notebooks(files: Files) -> list[Json]:
    return [content for content in files.values() if isinstance(content, dict)]


def duplicated_cell(files: Files) -> None:
    cells = _notebooks(files)[0]["cells"]
    position = next(i for i, cell in enumerate(cells) if role(cell).get("solution"))
    cells.insert(position, copy.deepcopy(cells[position]) | {"id": "copy"})


def stripped_metadata(files: Files) -> None:
    for notebook in _notebooks(files):
        for number, cell in enumerate(notebook["cells"]):
            cell.update(metadata={}, id=f"cell-{number}")


def renamed_file(files: Files) -> None:
    files["my homework (1).ipynb"] = files.pop(min(files))


def truncated_file(files: Files) -> None:
    name = max(files)
    files[name] = json.dumps(files[name]).encode()[:5000]


def stray_input(files: Files) -> None:
    cell = {"cell_type": "code", "id": "stray", "metadata": {}, "outputs": []}
    source = 'word = input("Which word? ")'
    _notebooks(files)[0]["cells"].insert(3, cell | {"execution_count": None, "source": source})

"""Reads wordgrid.toml. `limits` and `deadline` interpret their own tables."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import decode

SETTINGS_FILE = "wordgrid.toml"
DEFAULT_SEED = 111
_TABLES = ("limits", "deadline", "extensions")


@dataclass(frozen=True)
class Settings:
    seed: int = DEFAULT_SEED
    limits: Mapping[str, Any] = field(default_factory=dict)
    deadline: Mapping[str, Any] = field(default_factory=dict)
    extensions: Mapping[str, Any] = field(default_factory=dict)


def read_settings(root: Path) -> Settings:
    """The course's settings, or the defaults when it has no settings file."""
    path = root / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        values = tomllib.loads(decode(path.read_bytes()).text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(
            f"{SETTINGS_FILE} cannot be read: {error}. Correct that line; text goes in quotes."
        ) from None
    refuse_unknown_keys(values, ("seed", *_TABLES))
    if type(values.get("seed", DEFAULT_SEED)) is not int:
        raise UserError(f"{SETTINGS_FILE}: seed must be a whole number, such as seed = 2027.")
    for name in _TABLES:
        if not isinstance(values.get(name, {}), dict):
            raise UserError(
                f"{SETTINGS_FILE}: {name} is a section. Write [{name}] on its own line."
            )
    return Settings(**values)


def refuse_unknown_keys(values: Mapping[str, Any], known: Collection[str], table: str = "") -> None:
    """A misspelt setting would otherwise be ignored in silence."""
    for key in values:
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            remedy = f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."
            where = f" under [{table}]" if table else ""
            raise UserError(f"{SETTINGS_FILE}: there is no setting {key!r}{where}. {remedy}")


def settings_above(folder: Path) -> Settings:
    """The settings of the course that contains this folder, as seen from a notebook's kernel."""
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_FILE).is_file():
            return read_settings(candidate)
    return Settings()

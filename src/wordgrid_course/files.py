"""Writes files so that a killed command leaves the old version or the new, never half of one."""

import os
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
    try:
        os.replace(draft, path)
    except PermissionError:
        # Windows will not replace a read-only file, and nbgrader makes its output read-only.
        path.chmod(0o644)
        os.replace(draft, path)

"""Fetches the Python that the site carries. It is kept in the user's cache for later builds."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path, PurePosixPath

from ..errors import UserError

# These belong together, and with the version of jupyterlite-core in pyproject.toml.
PYODIDE, PYTHON = "314.0.8", "3.14"
_EXTENSIONS = ("jupyterlite-pyodide-kernel==0.8.8", "jupyterlab-widgets==3.0.17")
_PACKAGES = (
    *("micropip==0.11.1", "comm==0.2.3", "ipywidgets==8.1.9", "traitlets==5.14.3"),
    *("ipython==9.12.0", "ipython-pygments-lexers==1.2.0", "matplotlib-inline==0.2.1"),
    *("pygments==2.20.0", "decorator==5.3.2"),
    *("stack-data==0.6.3", "asttokens==3.0.1", "executing==2.3.0", "pure-eval==0.2.4"),
)
LOCK = "pyodide-lock.json"
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK)
_OWN_COPY = f"name pyodide-core-{PYODIDE}.tar.bz2, from Pyodide's releases, with --pyodide FILE"


@dataclass(frozen=True)
class Tools:
    runtime: dict[str, bytes]
    packages: list[Path]  # wheels for the site's Python
    extensions: list[Path]  # wheels that hold the page's kernel and widgets


def fetch_tools(pyodide: Path | None = None) -> Tools:
    if not any(distributions(name="jupyterlite-core")):
        raise UserError(
            "--site needs JupyterLite: in your clone of wordgrid, run  pip install '.[site]'"
        )
    runtime = _runtime(pyodide or _from_npm())
    return Tools(runtime, _wheels("packages", _PACKAGES), _wheels("extensions", _EXTENSIONS))


def _from_npm() -> Path:
    command = [shutil.which("npm") or "", "pack", f"pyodide@{PYODIDE}", "--pack-destination"]
    missing = f"--site needs npm to fetch Pyodide: install Node.js, or {_OWN_COPY}."
    return _fetched("Pyodide", command, "" if command[0] else missing)[0]


def _wheels(what: str, pins: Sequence[str]) -> list[Path]:
    command = [sys.executable, "-m", "pip", "download", *pins, "--no-deps", "--only-binary=:all:"]
    command += ["--python-version", PYTHON, "--platform", "any", "--dest"]
    missing = "--site needs pip to fetch the site's packages: run  python -m ensurepip"
    return _fetched(what, command, "" if any(distributions(name="pip")) else missing)


def _fetched(what: str, command: list[str], if_missing: str) -> list[Path]:
    """The files that the command puts into a folder, which is added as its last argument."""
    from platformdirs import user_cache_path

    key = hashlib.sha256(" ".join(command[1:]).encode()).hexdigest()[:12]
    kept = user_cache_path("wordgrid", ensure_exists=True) / f"{what}-{key}"
    if not any(kept.glob("*")):
        if if_missing:
            raise UserError(if_missing)
        print(f"Fetching {what} for the site, once …", flush=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
            (draft := Path(scratch, "files")).mkdir()
            done = subprocess.run([*command, draft], cwd=scratch, capture_output=True)
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip().splitlines() or [""]
                cause = next((line for line in said if "error" in line.lower()), said[-1])
                raise UserError(
                    f"The site's {what} could not be fetched ({cause[:200]}). "
                    "Check your connection, and build again."
                )
            if not any(kept.glob("*")):  # or another build was quicker
                draft.replace(kept)
    return sorted(kept.iterdir())


def _runtime(archive: Path) -> dict[str, bytes]:
    remedy = f"Leave --pyodide out, or {_OWN_COPY}."
    try:
        with tarfile.open(archive) as packed:
            files = {
                name: file.read()
                for member in packed
                if (name := PurePosixPath(member.name).name) in _RUNTIME
                and (file := packed.extractfile(member))
            }
    except (OSError, EOFError, tarfile.TarError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole tar archive"
        raise UserError(f"{archive} cannot be read: {cause}. {remedy}") from None
    if len(files) < len(_RUNTIME) or f'"{PYODIDE}"'.encode() not in files["pyodide.mjs"]:
        raise UserError(f"{archive} does not hold Pyodide {PYODIDE}. {remedy}")
    return files

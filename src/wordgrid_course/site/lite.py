"""Has JupyterLite build the pages, and gives them their own Python and the kit's bar."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.resources import files as resources
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import files_under, lay_out
from .runtime import LIBRARY_WHEEL, site_python
from .tools import Tools

_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    # The button cannot stop a browser's Python.
    "@jupyterlab/notebook-extension:panel": {"toolbar": [{"name": "interrupt", "disabled": True}]},
}


def site_files(
    tools: Tools, contents: Mapping[str, bytes], library: Mapping[str, bytes]
) -> dict[str, bytes]:
    """`contents` is what the file browser lists, and `library` is the students' package."""
    python, kernel = site_python(tools, library)
    notebooks = [name for name in contents if name.endswith(".ipynb")]
    page = {
        # Students' work is stored under this name. The default holds the site's path, so a site
        # that moved would show the blank starter.
        "contentsStorageName": "wordgrid",
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        "settingsOverrides": _SETTINGS,
        # These are for bar.js.
        "exposeAppInBrowser": True,
        "firstNotebook": min(notebooks, key=lambda name: ("/" in name, name.rpartition("/")[2])),
        "rebuiltFiles": [LIBRARY_WHEEL, "api/contents/all.json", "jupyter-lite.json"],
    }
    files = _built(tools, contents, page) | python
    for name in ("bar.js", "bar.css", "elsewhere.html"):
        files[f"lab/{name}"] = resources(__package__).joinpath(name).read_bytes()
    bar = b'<link rel="stylesheet" href="bar.css"><script type="module" src="bar.js"></script>'
    files["lab/index.html"] = files["lab/index.html"].replace(b"</head>", bar + b"</head>")
    # Or GitHub Pages would leave out every file whose name starts with an underscore.
    return files | {".nojekyll": b""}


def _built(tools: Tools, contents: Mapping[str, bytes], page: dict[str, Any]) -> dict[str, bytes]:
    build = {
        "apps": ["lab"],
        "contents": ["contents"],
        "ignore_contents": [],
        "output_dir": "site",
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Or nbgrader's own menus would come along.
        "ignore_sys_prefix": True,
        "federated_extensions": list(map(str, tools.extensions)),
    }
    config = {
        "jupyter_lite_config.json": {"LiteBuildConfig": build},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
    }
    with tempfile.TemporaryDirectory() as scratch:
        lay_out({name: json.dumps(each).encode() for name, each in config.items()}, Path(scratch))
        lay_out(contents, Path(scratch, "contents"))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=scratch, capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(
                f"JupyterLite could not build the site ({said}). To get the version that fits, "
                "run  pip install '.[site]'  in your clone of wordgrid."
            )
        return files_under(Path(scratch, "site"))

"""Says in a sentence what this Python lacks. Old Pythons must be able to read this file."""

import sys

_OLDEST = (3, 11)


def require_python() -> None:
    if sys.version_info[:2] < _OLDEST:
        _stop(
            f"This assignment needs Python 3.11 or newer, and this is Python "
            f"{sys.version_info[0]}.{sys.version_info[1]}: install a newer one from python.org, "
            "or open the notebook in Colab or on your course's site."
        )


def explain_missing(error: ModuleNotFoundError) -> None:
    if error.name == "ipywidgets" and "IPython" in sys.modules:
        _stop(
            "This Python has no ipywidgets: run  %pip install ipywidgets matplotlib  in a new "
            "cell, and then save, and reload this page."
        )


def _stop(sentence: str) -> None:
    """IPython shows its own UsageError, and Python a SystemExit, without a traceback."""
    errors = sys.modules.get("IPython.core.error")
    raise (errors.UsageError if errors else SystemExit)(sentence) from None

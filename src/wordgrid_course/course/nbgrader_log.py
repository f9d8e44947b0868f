"""Gets at the reason why one of nbgrader's converters failed."""

import logging
import sys


class CauseLog(logging.Logger):
    """nbgrader logs the real exception, and then raises "see the above traceback"."""

    def __init__(self) -> None:
        super().__init__("nbgrader", logging.ERROR)
        self.causes: list[str] = []

    def handle(self, record: logging.LogRecord) -> None:
        if (error := sys.exception()) is not None:
            self.causes.append(str(error).strip().partition("\n")[0] or type(error).__name__)

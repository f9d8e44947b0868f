"""Gets at the reason why one of nbgrader's converters failed."""

import logging
import sys


class CauseLog(logging.Logger):
    """nbgrader logs the real exception, and then raises "see the above traceback"."""

    def __init__(self) -> None:
        super().__init__("nbgrader", logging.ERROR)
        self.cause: BaseException | None = None

    def handle(self, record: logging.LogRecord) -> None:
        self.cause = self.cause or sys.exception()

    def reason_for(self, error: BaseException) -> str:
        cause = self.cause or error
        return str(cause).strip().partition("\n")[0] or type(cause).__name__

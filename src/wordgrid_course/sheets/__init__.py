"""An LMS's grade sheet: reading it, finding each student's row, and changing single cells."""

from .layouts import Sheet, read_sheet
from .matching import match_rows
from .text import Row

__all__ = ["Row", "Sheet", "match_rows", "read_sheet"]

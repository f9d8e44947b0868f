"""An LMS's grade sheet: reading it, finding each student's row, and changing single cells."""

from .headings import read_sheet
from .layouts import Sheet
from .matching import match_rows
from .text import Row

__all__ = ["Row", "Sheet", "match_rows", "read_sheet"]

"""Marks and feedback on their way back to the LMS."""

from .fill import fill_sheet
from .plain import export_marks
from .returns import pack_feedback

__all__ = ["export_marks", "fill_sheet", "pack_feedback"]

"""Marks and feedback on their way back to the LMS."""

from .plain import export_marks

__all__ = ["export_marks"]

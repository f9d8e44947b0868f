"""Marks on their way back to the LMS."""

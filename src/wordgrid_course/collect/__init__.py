"""Sorts a download from an LMS into submitted/<student>/wordgames/."""

from .download import collect
from .times import collect_times

__all__ = ["collect", "collect_times"]

"""Sorts a download from an LMS into submitted/<student>/<assignment>/."""

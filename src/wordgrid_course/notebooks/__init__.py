"""Reads notebook files, the masters among them, and the Python in their cells."""

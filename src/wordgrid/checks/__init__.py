"""The visible checks."""

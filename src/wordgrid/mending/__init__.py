"""Finds the faulty lines of a cell, for any part, by trying small edits to it.

`syntax`, `expressions` and `statements` propose edits, `search` keeps those that help, `suspects`
turns that and a recording into marked lines, and `listing` shows them.
"""

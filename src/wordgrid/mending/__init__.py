"""Finds the faulty lines of a cell, for any part, by trying small edits to it.

`syntax`, `names`, `expressions` and `statements` propose edits, and `search` keeps those that help.
`suspects` turns these and a recording into marked lines, which `listing` shows.
"""

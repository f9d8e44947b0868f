"""A finished feedback page as a notebook, for an LMS that returns it under a notebook's name.

It is one Markdown cell, which Run All leaves alone, and in which no line can pass for an answer.
Jupyter drops a style sheet from it, so the page's simple rules move into the tags.
"""

import html
import json
import re

from ..lms.system import FEEDBACK_MARK

_NOTE = (
    "*This is your feedback, not your work. It only has the same name, "
    "so do not save it over your own notebook.*"
)
_TAG = re.compile(r"<(\w+)([^<>]*)>")
# Markdown ends HTML at an empty line, and Jupyter looks for mathematics before it reads HTML.
_AS_ENTITIES = {ord(char): f"&#{ord(char)};" for char in "\n$\\`@"} | {ord("\r"): ""}


def as_notebook(page: str) -> bytes:
    body = re.sub(r"(?s)^.*?<body[^>]*>|</body>.*|<(script|style)\b.*?</\1>", "", page)
    styles = _styles("".join(re.findall(r"(?s)<style>(.*?)</style>", page)))
    body = _TAG.sub(lambda tag: _styled(tag[1], tag[2], styles), body).translate(_AS_ENTITIES)
    box = f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:736px">{body}</div>'
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {"editable": False}}
    notebook = {
        "cells": [cell | {"source": f"{_NOTE}\n\n{box}"}],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            FEEDBACK_MARK: True,
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1).encode()


def _styles(css: str) -> dict[str, str]:
    """By tag or .class, for the rules that name just one. Jupyter knows no var() or !important."""
    css = re.sub(r"(?s)/\*.*?\*/|@media[^{]*\{.*?\}\s*\}| *!important", "", css)
    variables = dict(re.findall(r"(--[\w-]+): *([^;}]+)", css))
    css = re.sub(r"var\((--[\w-]+)\)", lambda found: variables.get(found[1], ""), css)
    styles: dict[str, str] = {}
    for selectors, rule in re.findall(r"([^{}]+)\{([^{}]*)\}", css):
        for selector in selectors.split(","):
            if simple := re.fullmatch(r"(?:\.wg (?:table )?)?(\.?[\w-]+)", selector.strip()):
                styles[simple[1]] = styles.get(simple[1], "") + rule.strip().rstrip(";") + ";"
    return styles


def _styled(tag: str, attributes: str, styles: dict[str, str]) -> str:
    classes = "".join(re.findall(r' class="([^"]*)"', attributes)).split()
    style = "".join(styles.get(name, "") for name in (tag, *(f".{name}" for name in classes)))
    attributes = attributes.replace("\n", " ")
    if style:
        attributes += ' style=""' * (' style="' not in attributes)
        attributes = attributes.replace(' style="', f' style="{html.escape(style)}', 1)
    return f"<{tag}{attributes}>"

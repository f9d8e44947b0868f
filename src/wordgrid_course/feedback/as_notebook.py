"""A finished feedback page as a notebook, for an LMS that returns it under a notebook's name.

It is one Markdown cell, which Run All leaves alone, and in which no line can pass for an answer.
Jupyter drops a style sheet from it, so the page's rules move into the tags.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from bs4 import BeautifulSoup

from ..lms.system import FEEDBACK_MARK

_NOTE = (
    "*This is your feedback, not your work. It only has the same name, "
    "so do not save it over your own notebook.*"
)
# Markdown ends HTML at an empty line, and Jupyter looks for mathematics before it reads HTML.
_AS_ENTITIES = {ord(char): f"&#{ord(char)};" for char in "\n$\\`@"} | {ord("\r"): ""}
# Jupyter adds a link to each heading, which would push its score to the middle.
_OVERRIDES = "h2 { display: block } h2 span { float: right }"


def as_notebook(page: str) -> bytes:
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {"editable": False}}
    notebook = {
        "cells": [cell | {"source": f"{_NOTE}\n\n{_markup(page).translate(_AS_ENTITIES)}"}],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            FEEDBACK_MARK: True,
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1).encode()


def _markup(page: str) -> str:
    # By default, it would shorten the indentation of highlighted code to one space.
    soup = BeautifulSoup(page, "html.parser", preserve_whitespace_tags={"body"})
    body = soup.body or soup
    css = "".join(sheet.get_text() for sheet in soup("style"))
    for unshown in body(["script", "style"]):
        unshown.decompose()
    # nbgrader's own page is styled for a whole window, by thousands of rules.
    rules = list(_rules(css + _OVERRIDES)) if soup.select_one("body.wg") else []
    by_name = defaultdict(list)
    for tag in body(True):
        for name in (tag.name, *tag.get_attribute_list("class")):
            by_name[name].append(tag)
    for selector, rule in reversed(rules):
        # Trying every rule on every tag would take longer than writing the page did.
        last = re.fullmatch(r"[\w .>-]*?([\w-]+)", selector)
        likely = by_name[last[1]] if last else body.select(selector)
        for tag in (tag for tag in likely if tag.css.match(selector)):
            tag["style"] = f"{rule};{tag.get('style', '')}"
    for tag in body.select("[style*=ch]"):  # a unit that Jupyter drops
        tag["style"] = re.sub(
            r"([\d.]+)ch\b", lambda n: f"{float(n[1]) * 8:g}px", str(tag["style"])
        )
    box = '<div class="tex2jax_ignore mathjax_ignore" style="max-width:736px">'
    return f"{box}{body.decode_contents()}</div>"


def _rules(css: str) -> Iterator[tuple[str, str]]:
    """Without what cannot stand in a tag there: @media, ::before, var() and !important."""
    css = re.sub(r"(?s)/\*.*?\*/|@[^{]*\{.*?\}\s*\}| *!important", "", css)
    variables = dict(re.findall(r"(--[\w-]+): *([^;}]+)", css))
    css = re.sub(r"var\((--[\w-]+)\)", lambda found: variables.get(found[1], ""), css)
    for selector, rule in re.findall(r"([^{}]+)\{([^{}]*)\}", css):
        if not re.search("::|:before|:after", selector):
            yield selector.strip(), rule.strip().rstrip(";")

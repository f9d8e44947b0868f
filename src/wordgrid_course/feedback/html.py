"""The templates' environment. It escapes every value, so a student's text stays text."""

import functools
import json
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..tables import count


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _sentence(label: str) -> str:
    """Starts with a capital, unless it starts with a camelCase name."""
    return label[0].upper() + label[1:] if label.partition(" ")[0].islower() else label


def _picture(spec: dict[str, Any]) -> Markup:
    return _drawn(json.dumps(spec, sort_keys=True))


# Students with the same mistake get the same smallest example.
@functools.lru_cache(maxsize=1024)
def _drawn(spec: str) -> Markup:
    from wordgrid.pictures import render

    return Markup(render(json.loads(spec)).html())


TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters.update(number=_number, counted=count, sentence=_sentence, picture=_picture)

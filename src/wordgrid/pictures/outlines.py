"""Curves and text as matplotlib paths. Reusing outlines is far quicker than its text layout."""

import threading
from functools import lru_cache
from pathlib import Path as FilePath

import matplotlib
import numpy as np
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path

from .scene import Curve, Face, Text

_CODES = {
    "M": [Path.MOVETO],
    "L": [Path.LINETO],
    "Q": [Path.CURVE3] * 2,
    "C": [Path.CURVE4] * 3,
    "Z": [Path.CLOSEPOLY],
}
_FONT_FILES: dict[Face, str] = {
    "plain": "DejaVuSans.ttf",
    "bold": "DejaVuSans-Bold.ttf",
    "code": "DejaVuSansMono.ttf",
    "letter": "DejaVuSansMono-Bold.ttf",
}
# Large enough that hinting does not bend the outlines.
_POINTS = 256
# A font holds one glyph at a time, and widgets draw in a thread of their own.
_font_in_use = threading.Lock()


@lru_cache(maxsize=len(_FONT_FILES))
def _font(face: Face) -> FT2Font:
    return FT2Font(str(FilePath(matplotlib.get_data_path(), "fonts", "ttf", _FONT_FILES[face])))


def _font_with(code: int, face: Face) -> FT2Font:
    """The face's font, or else any installed font that has this character."""
    for font in (_font(face), _font("plain")):
        if font.get_char_index(code):
            return font
    for name in sorted({entry.fname for entry in fontManager.ttflist}):
        try:
            font = FT2Font(name)
        except (OSError, RuntimeError):
            continue
        if font.scalable and font.get_char_index(code) and "LastResort" not in name:
            return font
    raise LookupError(code)


@lru_cache(maxsize=2048)
def _glyph(character: str, face: Face) -> tuple[Path, float]:
    code = ord(character)
    try:
        font = _font_with(code, face)
    except LookupError:
        return _glyph("�", face)
    with _font_in_use:
        font.set_size(_POINTS, 72)
        advance = font.load_char(code).linearHoriAdvance / 65536 / _POINTS
        vertices, codes = font.get_path()
    return Path(np.reshape(vertices, (-1, 2)) * (1, -1) / _POINTS, codes), advance


@lru_cache(maxsize=2048)
def outline(text: str, face: Face) -> tuple[Path, float]:
    """The text at size 1, starting at the origin with y pointing down, and its width."""
    vertices, codes, width = [np.empty((0, 2))], [np.empty(0, Path.code_type)], 0.0
    for character in text:
        path, advance = _glyph(character, face)
        vertices.append(np.add(path.vertices, (width, 0)))
        codes.append(np.asarray(path.codes))
        width += advance
    return Path(np.concatenate(vertices), np.concatenate(codes)), width


@lru_cache(maxsize=4096)
def path_of(form: Curve | Text) -> Path:
    if isinstance(form, Text):
        path, width = outline(form.text, form.face)
        return Path(np.subtract(path.vertices, (width * form.anchor, 0)), path.codes)
    codes = [code for step in form.steps for code in _CODES[step]]
    # matplotlib wants a point even for the step that closes a curve.
    return Path([*form.points, form.points[0]][: len(codes)], codes)

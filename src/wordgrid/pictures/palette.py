"""Reduces a painting to a few colours, which makes its PNG several times smaller.

Pillow's quick method shifts pale tints into one another, and its exact ones are slow.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def paletted(rgba: NDArray[np.uint8], most_colours: int = 64) -> Image.Image:
    # Flat drawings are mostly long runs of one colour, so the work is done on runs.
    pixels = rgba.view(np.uint32).ravel()
    starts = np.flatnonzero(np.concatenate([[True], pixels[1:] != pixels[:-1]]))
    lengths = np.diff(starts, append=len(pixels))
    distinct, colour_of_run = np.unique(pixels[starts], return_inverse=True)
    areas = np.bincount(colour_of_run, lengths)
    colours = distinct.view(np.uint8).reshape(-1, 4)[:, :3].astype(float)

    # Each round adds the colour that is worst served so far.
    chosen: list[int] = []
    nearest, errors = np.zeros(len(colours), np.uint8), np.full(len(colours), 1e6)
    while len(chosen) < most_colours and errors.any():
        worst = int(np.argmax(errors * areas))
        distances = np.square(colours - colours[worst]) @ np.ones(3)
        nearest[distances < errors] = len(chosen)
        errors = np.minimum(errors, distances)
        chosen.append(worst)

    image = Image.fromarray(np.repeat(nearest[colour_of_run], lengths).reshape(rgba.shape[:2]))
    image.putpalette(colours[chosen].astype(np.uint8).tobytes())
    return image

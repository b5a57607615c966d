"""The picture of f as an image, in the classes' colours."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

import numpy as np

from marginlab.box import Box
from marginlab.gui.figure.marks import Raster
from marginlab.gui.theme import Theme
from marginlab.picture import Picture
from marginlab.solvers.arrays import Floats

Shading = Literal["sides", "band", "graded", "inside"]  # graded is for f between −1 and +1


def shading(picture: Picture, theme: Theme, style: Shading) -> Iterator[Raster]:
    return raster(picture, _shade_colours(theme, style))


def raster(picture: Picture, colours: tuple[int, ...]) -> Iterator[Raster]:
    if picture.shades is not None:
        rows, columns = picture.shades.shape
        left, right, bottom, top = box = picture.lattice.box
        across, up = box.width / (columns - 1) / 2, box.height / (rows - 1) / 2
        cells = Box(left - across, right + across, bottom - up, top + up)  # samples are centres
        yield Raster(cells, picture.shades, colours)


def blend(background: str, colours: list[str], strengths: Floats) -> tuple[int, ...]:
    """Opaque ARGB values, each a colour laid over the background."""

    def channels(colour: str) -> list[int]:
        return list(bytes.fromhex(colour[1:]))

    base = np.array(channels(background))
    mixed = base + strengths[:, None] * (np.array([channels(each) for each in colours]) - base)
    return tuple(0xFF000000 + int(rgb) for rgb in mixed.round() @ (65536, 256, 1))


@lru_cache(maxsize=16)
def _shade_colours(theme: Theme, style: Shading) -> tuple[int, ...]:
    squashed = (np.arange(256) - 127.5) / 128  # f/(1 + |f|)
    size = np.abs(squashed)
    strengths = {
        "sides": 0.07 + 0.25 * size,
        "band": np.where(size < 0.5, 0.07 + 0.08 * size, 0.08 + 0.24 * size),
        "inside": np.full(256, 0.16),
        "graded": 0.5 * np.minimum(size / (1 - size), 1),
    }[style]
    strengths[0] = 0
    return blend(theme.paper, [theme.of_class(each) for each in squashed], strengths)

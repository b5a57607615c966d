"""A function over the visible part of the plane, as shades and lines that are ready to draw."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import NDArray

from marginlab.box import Box
from marginlab.document import Document
from marginlab.solvers.arrays import Floats, Mask
from marginlab.solvers.functions import Function
from marginlab.solvers.slices import Slice

Paths = tuple[Floats, ...]  # each m by 2, in the units of the points
Shades = NDArray[np.uint8]

COARSE_PIXELS = 4
_LONGEST_CHORD = 16  # pixels; with the next figure, a thinned line strays by under 0.3 pixels
_WIDEST_TURN = 0.12  # radians


@dataclass(frozen=True)
class Lattice:
    """The part of the plane on show, and its size in pixels."""

    box: Box
    width: int
    height: int
    step: int = 1  # pixels between samples
    cuts: tuple[tuple[int, float], ...] = ()  # the items of `Layout.cuts`

    def axes(self) -> tuple[Floats, Floats]:
        """Samples run from edge to edge, so that lines reach the frame."""
        left, right, bottom, top = self.box
        return (
            np.linspace(left, right, max(2, self.width // self.step + 1)),
            np.linspace(bottom, top, max(2, self.height // self.step + 1)),
        )

    @property
    def pixel(self) -> Floats:
        return np.array([self.box.width / self.width, self.box.height / self.height])


@dataclass(frozen=True, eq=False)
class Picture:
    lattice: Lattice
    shades: Shades | None = None  # see `shades_of`; row 0 is the bottom
    contours: Mapping[float, Paths] = field(default_factory=dict)
    curve: Paths = ()  # regression

    @property
    def outline(self) -> Paths:
        """The boundary, or the curve."""
        return self.contours.get(0.0, self.curve)


def slice_of(document: Document, lattice: Lattice) -> Slice:
    """Where the picture lies among the inputs of the document's fit."""
    roles, task = document.points.roles, document.model.task
    inputs = roles.inputs_for(task)
    axes = (roles.across,) if task == "regress" else (roles.across, roles.up)
    row = np.zeros(len(inputs))
    if set(inputs) - set(axes):
        row = document.points.typical_row(dict(lattice.cuts))[list(inputs)]
    return Slice(row, tuple(inputs.index(each) if each in inputs else None for each in axes))


def picture_of(
    function: Function, document: Document, lattice: Lattice, levels: Iterable[float] = (0.0,)
) -> Picture:
    """Of a function of the inputs that the document fits."""
    shown = slice_of(document, lattice).through(function)
    regresses = document.model.task == "regress"
    return curve(shown, lattice) if regresses else surface(shown, lattice, levels)


def surface(
    function: Function, lattice: Lattice, levels: Iterable[float], *, relative: bool = False
) -> Picture:
    """With `relative`, shades and levels are shares of the largest |f| on show."""
    xs, ys = lattice.axes()
    with np.errstate(all="ignore"):
        f = function.grid(xs, ys)
        f = f / np.abs(f).max() if relative else f
    blank = ~np.isfinite(f) | _flat_zero(f)
    if blank.all():
        return Picture(lattice)
    f = np.where(blank, 0.0, f) if blank.any() else f
    tracer = contour_generator(
        xs, ys, np.ma.masked_array(f, blank) if blank.any() else f, line_type=LineType.Separate
    )
    contours = {
        level: tuple(thinned(path, lattice) for path in cast(list[Floats], tracer.lines(level)))
        for level in levels
    }
    return Picture(lattice, np.where(blank, np.uint8(0), shades_of(f)), contours)


def curve(function: Function, lattice: Lattice) -> Picture:
    left, right, bottom, top = lattice.box
    xs = np.linspace(left, right, 2 * lattice.width // lattice.step + 2)
    with np.errstate(all="ignore"):
        f = np.nan_to_num(function.decision(xs[:, None]))
    far = 1e4 * lattice.box.height
    path = np.column_stack([xs, np.clip(f, bottom - far, top + far)])
    return Picture(lattice, curve=(thinned(path, lattice),))


def shades_of(f: Floats) -> Shades:
    """f squashed to 1…255, with −1, 0 and +1 on the edges 64, 128 and 192. 0 means no value."""
    squashed = np.abs(f)
    squashed += 1
    np.divide(f, squashed, out=squashed)
    squashed *= 128
    np.floor(squashed, out=squashed)  # before the shift, which would round a tiny f up to 0
    squashed += 128
    return np.clip(squashed, 1, 255, out=squashed).astype(np.uint8)


def _flat_zero(f: Floats) -> Mask:
    """Where f is 0 over an area, as when a kernel underflows. No boundary runs there."""
    zero = f == 0
    flat: Mask = np.zeros_like(zero)
    if zero.any():
        cells = zero[1:, 1:] & zero[:-1, 1:] & zero[1:, :-1] & zero[:-1, :-1]
        for rows in (slice(1, None), slice(None, -1)):
            for columns in (slice(1, None), slice(None, -1)):
                flat[rows, columns] |= cells
    return flat


def thinned(path: Floats, lattice: Lattice) -> Floats:
    """Drops the vertices that nobody could see: wide antialiased pens are slow on many."""
    if len(path) < 8:
        return path
    steps = np.diff(path, axis=0) / lattice.pixel
    headings = np.arctan2(steps[:, 1], steps[:, 0])
    turns = np.abs((np.diff(headings) + np.pi) % (2 * np.pi) - np.pi)
    lengths = np.hypot(steps[:-1, 0], steps[:-1, 1])
    spent = np.floor(np.cumsum(lengths / _LONGEST_CHORD + turns / _WIDEST_TURN))
    keep = np.ones(len(path), dtype=bool)
    keep[1:-1] = np.diff(spent, prepend=0) > 0
    return path[keep]

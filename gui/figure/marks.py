"""What a figure shows, in the units of its data. The screen and every export draw these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from marginlab.box import Box
from marginlab.picture import Shades
from marginlab.solvers.arrays import Floats, Indices

Polygon = Literal["triangle", "diamond", "wedge", "star", "greek", "hourglass", "dome", "bar"]
Shape = Literal["circle", "square", "cross", "plus"] | Polygon
Dash = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True)
class Stroke:
    """A line's look. Widths and sizes are in pixels, before the theme's scale."""

    colour: str
    width: float = 1.0
    dash: Dash = "solid"


@dataclass(frozen=True)
class Symbol:
    shape: Shape
    size: float
    fill: str | None = None
    edge: Stroke | None = None


@dataclass(frozen=True, eq=False)
class _Mark:
    hint: bool = field(default=False, kw_only=True)  # a handle or a prompt, which no export shows


@dataclass(frozen=True, eq=False)
class Raster(_Mark):
    """An image: each of the (rows, columns) cells is an index into `colours`."""

    box: Box  # to the outer edges of the cells
    cells: Shades  # row 0 is the bottom
    colours: Sequence[int]  # 256 ARGB values
    smooth: bool = True


@dataclass(frozen=True, eq=False)
class Lines(_Mark):
    paths: Sequence[Floats]  # each (n, 2); NaN leaves a gap
    stroke: Stroke
    label: str = ""  # a mark with a label is in the legend


@dataclass(frozen=True, eq=False)
class Segments(_Mark):
    starts: Floats  # (n, 2)
    ends: Floats
    stroke: Stroke
    label: str = ""
    heads: Literal["none", "arrow", "ruler"] = "none"


@dataclass(frozen=True, eq=False)
class Rule(_Mark):
    """A line across the whole figure, where `axis` has the value `at`."""

    axis: Literal["x", "y"]
    at: float
    stroke: Stroke
    label: str = ""


@dataclass(frozen=True, eq=False)
class Areas(_Mark):
    outlines: Sequence[Floats]
    fill: str
    label: str = ""


@dataclass(frozen=True, eq=False)
class Markers(_Mark):
    xy: Floats  # (n, 2)
    symbol: Symbol
    label: str = ""
    points: Indices | None = None  # the document's points that these stand for, if they do


@dataclass(frozen=True, eq=False)
class Text(_Mark):
    at: tuple[float, float]
    text: str
    colour: str
    shift: tuple[float, float] = (0, 0)  # of its centre, in pixels to the right and down
    subscript: str = ""  # Unicode has none for most letters
    plate: bool = True  # of paper behind it, which keeps it readable over lines and points


Mark = Raster | Lines | Segments | Rule | Areas | Markers | Text


@dataclass(frozen=True)
class Scale:
    """How an axis is labelled and divided."""

    label: str = ""
    logarithmic: bool = False
    whole: bool = False  # ticks at whole numbers only
    hidden: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """Marks from back to front, with the axes and words around them."""

    marks: Sequence[Mark] = ()
    x: Scale = Scale()
    y: Scale = Scale()
    box: Box | None = None  # None leaves the range to the user
    equal_scales: bool = False
    title: str = ""
    message: str = ""  # in the middle, in place of something that is missing
    footnote: str = ""
    draft: bool = False  # it is in motion, so speed counts for more than flawless joints
    hint: str = ""  # a footnote about what to do with the mouse, which no export shows

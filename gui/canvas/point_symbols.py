"""The classes' names and symbols, and the markers of points, which all figures share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from marginlab.dataset import SIGNS, Dataset
from marginlab.document import Document
from marginlab.gui.figure.marks import Markers, Polygon, Shape, Stroke, Symbol
from marginlab.gui.figure.symbols import outline_of
from marginlab.gui.theme import Theme, translucent
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.model import Model

MOST_MARKED = 2500  # more rings, crosses or segments would be one smear over the points
_SHAPES: tuple[Shape, ...] = ("square", "circle", *get_args(Polygon))  # of the classes


def point_size(count: int) -> float:
    return 9 if count <= 300 else 7 if count <= 1500 else 5 if count <= 8000 else 3


def by_size(points: Dataset, which: Indices, size: float) -> Iterator[tuple[float, Indices]]:
    """The points with their sizes, the largest first: a symbol's area goes with its weight.

    Sizes come in a few steps, since markers that look alike are drawn at once. `size` is that
    of weight 1.
    """
    if not points.is_weighted or not len(which):
        yield size, which
        return
    typical = float(np.median(points.weights))
    unit = 1.0 if 1 / 16 <= typical <= 16 else typical  # a file's weights may all be thousands
    steps = np.clip(np.round(2 * np.log2(points.weights[which] / unit)), -4, 8)
    for step in np.unique(steps)[::-1]:
        yield size * 2 ** (float(step) / 4), which[steps == step]


def shape_of(label: float) -> Shape:
    """Of a class's index, or of a sign. Beyond ten classes, shapes and colours pair up anew."""
    if label < 2:
        return "circle" if label > 0 else "square"
    return _SHAPES[sum(divmod(int(label), MOST_CLASSES)) % MOST_CLASSES]


def class_icon(label: int, theme: Theme, key: str = "") -> QIcon:
    """The class's symbol, with the key that chooses it in a corner."""
    pixmap = QPixmap(60, 60)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        outline = outline_of(shape_of(label), 15.5 if key else 17.5)
        middle = (22, 24) if key else (30, 30)
        painter.fillPath(outline.translated(*middle), QColor(theme.of_class(label)))
        painter.setFont(replace(theme, scale=1).font(29, bold=True))
        painter.setPen(QColor(theme.faint))
        painter.drawText(40, 59, key)
    return QIcon(pixmap)


def class_name(points: Dataset, label: int) -> str:
    """With its sign, where there are two classes."""
    if points.is_multiclass:
        return points.class_titles[label]
    sign, name = ("−1", "+1")[label], points.classes[label]
    just_signs = set(points.classes) <= {None, "", "1", "+1", "-1"}
    plain = not name or (just_signs and float(name) == SIGNS[label])
    return sign if plain else f"{name} ({sign})"


def listed_classes(points: Dataset) -> Sequence[int]:
    """In the order of legends and pickers, where +1 comes before −1."""
    return range(len(points.classes)) if points.is_multiclass else (1, 0)


def groups(points: Dataset, model: Model) -> Iterator[tuple[int, Indices]]:
    """The points of each class. To a model that ignores the labels, all are alike."""
    if not uses_labels(model):
        yield 1, np.arange(len(points))
    else:
        for label in listed_classes(points):
            yield label, np.flatnonzero(points.labels == label)


def point_markers(
    document: Document, xy: Floats, theme: Theme, *, labelled: bool = False
) -> Iterator[Markers]:
    """The document's points in their classes' symbols, placed at `xy`."""
    points, usual = document.points, point_size(len(xy))
    edge = Stroke(theme.paper, 0.8) if usual > 3 else None
    classes = list(groups(points, document.model))
    for turn, share in enumerate(_turns(len(xy) if len(classes) > 1 else 0)):
        for label, every in classes:
            name = class_name(points, label) if labelled and len(classes) > 1 and not turn else ""
            sizes = dict(by_size(points, every[share], usual))
            in_legend = min(sizes, key=lambda size: abs(size - usual))
            for size, which in sizes.items():
                symbol = Symbol(shape_of(label), size, theme.of_class(label), edge)
                yield Markers(xy[which], symbol, name if size == in_legend else "", which)


def _turns(count: int) -> Iterator[slice]:
    """Half of the points, then half of the rest, and so on, so that no class hides the other."""
    stride = 1
    while count > 300 * stride:
        yield slice(stride - 1, None, 2 * stride)
        stride *= 2
    yield slice(stride - 1, None, stride)


def rings(points: Dataset, which: Indices, stroke: Stroke, name: str) -> Iterator[Markers]:
    """One round each of these points, whatever its size."""
    usual = point_size(len(points))
    for place, (size, alike) in enumerate(by_size(points, which, usual)):
        ring = Symbol("circle", size + 0.5 * min(size, usual) + 3.5, edge=stroke)
        yield Markers(points.plane[alike], ring, "" if place else name)


def halo(xy: Floats, selection: Indices, theme: Theme, size: float | None = None) -> Markers:
    """The glow behind the selected points, which are at `xy`, (n, 2)."""
    chosen, size = selection[selection < len(xy)], size or point_size(len(xy))
    if len(chosen) > MOST_MARKED:
        return Markers(xy[chosen], Symbol("circle", size + 4, theme.accent))
    glow = Symbol("circle", size + 13, translucent(theme.accent, 0.28), Stroke(theme.accent))
    return Markers(xy[chosen], glow)

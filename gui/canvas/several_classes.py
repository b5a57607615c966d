"""The canvas for three or more classes: all their regions, or the one function in focus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marginlab.dataset import Dataset
from marginlab.evaluation import part_name
from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.layers import Draw, Layer, crosses, pinned_outline
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.point_symbols import MOST_MARKED, rings
from marginlab.gui.canvas.shading import blend, raster
from marginlab.gui.figure.marks import Lines, Mark, Markers, Stroke
from marginlab.gui.theme import GREY, Theme, translucent
from marginlab.regions import MOST_CLASSES
from marginlab.solvers.multiclass import SOFTMAX, Multiclass, Part

_OF_A_PART = "shading", "slack", "band", "probability", "fit", "support", "errors", "normal"


def marks_of(layer: Layer, context: Context, frame: Frame) -> Iterable[Mark]:
    """A part in focus is drawn by the layers of two classes, in its own classes' colours."""
    document, part = frame.analysis.document, frame.part
    if layer.name not in _OF_A_PART:
        return () if layer.needs.unmet(document) else layer.draw(context, frame)
    if not (part and frame.focused):
        return _OF_ALL[layer.name](context, frame) if layer.name in _OF_ALL else ()
    if (layer.needs & ~Needs.TWO_CLASSES).unmet(document):
        return ()
    theme, name = context.theme, document.points.class_titles[part.positive]
    negative = GREY if part.negative is None else theme.of_class(part.negative)
    sided = replace(theme, positive=theme.of_class(part.positive), negative=negative)
    behind = _borders(context, frame) if layer.name == "fit" else ()
    return [*behind, *layer.draw(replace(context, theme=sided, positive=name), frame.focused)]


def faded(markers: Markers, points: Dataset, part: Part | None) -> Markers:
    """Pale, if the pair in focus was fitted without these points of one class."""
    if part is None or part.negative is None or markers.points is None or not len(markers.points):
        return markers
    if points.labels[markers.points[0]] in (part.positive, part.negative):
        return markers
    pale = translucent(markers.symbol.fill or GREY, 0.3)
    return replace(markers, symbol=replace(markers.symbol, fill=pale, edge=None))


def remarks(frame: Frame) -> Iterator[str]:
    fit, points, part = frame.analysis.fit, frame.analysis.document.points, frame.part
    if len(points.classes) > MOST_CLASSES:
        yield (
            f"The window shows up to {MOST_CLASSES} classes, and these points have "
            f"{len(points.classes)}: colours repeat, and no regions are drawn. Results, the "
            "commands and Python take them all."
        )
    if part and frame.focused and isinstance(fit, Multiclass):
        if fit.strategy == SOFTMAX:
            yield f"The chance of {points.class_titles[part.positive]}, with the boundary at 50%."
        else:
            yield f"Only the fit of {part_name(points, part.positive, part.negative)} is marked."


def _regions(context: Context, frame: Frame) -> Iterator[Mark]:
    if frame.picture:
        yield from raster(frame.picture, _tints(context.theme))


@lru_cache(maxsize=4)
def _tints(theme: Theme) -> tuple[int, ...]:
    """For the shades of `regions`, where 0 is no class."""
    strengths = np.append(0.0, np.full(255, 0.2 if theme.dark else 0.17))
    return blend(theme.paper, [theme.of_class(shade - 1) for shade in range(256)], strengths)


def _borders(context: Context, frame: Frame) -> Iterator[Mark]:
    theme, name = context.theme, "Borders"
    if frame.pinned:
        pinned, name = pinned_outline(context, frame)
        yield pinned
    if frame.picture:
        stroke = Stroke(theme.faint, 0.9) if frame.focused else Stroke(theme.ink, 1.8)
        yield Lines(frame.picture.outline, stroke, name)


def _support_vectors(context: Context, frame: Frame) -> Iterator[Mark]:
    support, points = frame.analysis.fit.support, frame.analysis.document.points
    if support is not None and len(support) <= MOST_MARKED:
        stroke = Stroke(translucent(context.theme.ink, 0.45), 1.0)
        yield from rings(points, support, stroke, "SV of some fit")


def _errors(context: Context, frame: Frame) -> Iterator[Mark]:
    fit = frame.analysis.fit
    if isinstance(fit, Multiclass) and fit.has_fit:
        xy = frame.analysis.document.points.plane
        yield from crosses(xy, fit.predictions != fit.y, context.theme, "Misclassified")


_OF_ALL: dict[str, Draw] = {
    "shading": _regions,
    "fit": _borders,
    "support": _support_vectors,
    "errors": _errors,
}

"""The layers of a regression: its residuals and their squares, SVR's tube, and the true curve."""

from collections.abc import Iterator

import numpy as np

from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import MOST_MARKED
from marginlab.gui.canvas.slicing import held_columns
from marginlab.gui.figure.marks import (
    Areas,
    Lines,
    Mark,
    Markers,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.loss_colours import loss_colour
from marginlab.gui.theme import translucent
from marginlab.solvers.losses import Squared
from marginlab.solvers.svr import EpsilonInsensitive
from marginlab.studies.squares import largest_loss, squares, true_curve

_MOST_FILLED = 60  # squares


def draw_residuals(context: Context, frame: Frame) -> Iterator[Mark]:
    solution, xy = frame.analysis.solution, frame.analysis.document.points.plane
    if solution.has_fit and len(xy) <= MOST_MARKED:
        stroke = Stroke(translucent(context.theme.negative, 0.8))
        predicted = np.column_stack([xy[:, 0], solution.values])
        yield Segments(xy, predicted, stroke, "Residuals")
        if held_columns(frame.analysis.document):  # they do not end on the curve
            yield Markers(predicted, Symbol("circle", 3, context.theme.negative))


def draw_squares(context: Context, frame: Frame) -> Iterator[Mark]:
    """Square on the screen, whatever the scales, and on the side where the fit is not."""
    solution, colour = frame.analysis.solution, loss_colour(Squared.title, context.theme)
    if frame.picture is None or len(solution.y) > MOST_MARKED:
        return
    (across, up), (curve,) = frame.picture.lattice.pixel, frame.picture.outline
    x, residuals = solution.X[:, 0], solution.y - solution.values
    rises = np.interp(x + across, *curve.T) >= np.interp(x - across, *curve.T)
    outlines = squares(
        x, solution.y, solution.values, np.where(rises, -1, 1) * residuals * across / up
    )
    largest = np.argsort(-np.abs(residuals))[:_MOST_FILLED]
    yield Areas(list(outlines[largest]), translucent(colour, 0.2), "Squared errors")
    yield Lines(list(outlines), Stroke(colour))


def draw_largest_loss(context: Context, frame: Frame) -> Iterator[Mark]:
    """The box of the points, the reach of the class, and the largest square between the two."""
    if frame.picture is None or (found := largest_loss(frame.analysis)) is None:
        return
    theme, (across, up), box = context.theme, frame.picture.lattice.pixel, found.box
    colour, upper, lower = loss_colour(Squared.title, theme), found.reach, found.reach * (1, -1)
    yield Areas([np.vstack([upper, lower[::-1]])], translucent(theme.accent, 0.1))
    yield Lines([upper, lower], Stroke(theme.accent, 1.4), "Every f with ‖w‖² ≤ c")
    yield Lines([rectangle(*box)], Stroke(theme.faint, 1.4, "dotted"), "Every point")
    width = (found.top - box.bottom) * across / up * (1 if found.x == box.right else -1)
    outline = rectangle(found.x, found.x + width, box.bottom, found.top)
    yield Areas([outline], translucent(colour, 0.2))
    yield Lines([outline], Stroke(colour, 2), f"M = {number(found.M, 3)}")
    for end, name, subscript in ((found.top, "√c·R", ""), (box.bottom, "R", "y")):
        ends = np.array([(found.x, 0), (found.x, end)])
        yield Segments(ends[:1], ends[1:], Stroke(theme.ink, 1.6), heads="ruler")
        yield Text((found.x, end / 2), name, theme.ink, (np.sign(width) * 24, 0), subscript)
    yield Text((found.x + width / 2, (found.top + box.bottom) / 2), "M", theme.ink)


def draw_truth(context: Context, frame: Frame) -> Iterator[Mark]:
    if (curve := true_curve(context.document)) is not None:
        yield Lines([curve], Stroke(context.theme.good, 1.8, "dashed"), "True curve")


def draw_tube(context: Context, frame: Frame) -> Iterator[Mark]:
    if frame.picture and isinstance(loss := frame.analysis.solution.loss, EpsilonInsensitive):
        (curve,), half = frame.picture.outline, np.array([0.0, loss.epsilon])
        below, above, colour = curve - half, curve + half, context.theme.positive
        yield Areas([np.vstack([below, above[::-1]])], translucent(colour, 0.12))
        yield Lines([below, above], Stroke(colour, 1.5, "dashed"), "f ± ε")

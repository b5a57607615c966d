"""The layers that measure a straight boundary: the slacks, the arrow w and the band's width."""

from collections.abc import Iterator

import numpy as np

from marginlab.frames import Frame
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.point_symbols import MOST_MARKED
from marginlab.gui.figure.marks import (
    Mark,
    Segments,
    Stroke,
    Text,
)
from marginlab.gui.formats import number
from marginlab.gui.theme import translucent
from marginlab.solvers.arrays import Floats
from marginlab.solvers.losses import Hinge
from marginlab.solvers.solution import Solution

_ARROW_PIXELS = 56
_MOST_BOLD = 60  # slacks


def is_straight(solution: Solution) -> bool:
    """Whether the boundary is a straight line in the plane."""
    w = solution.w
    return solution.model.task == "classify" and w is not None and len(w) == 2 and bool(w.any())


def draw_slack(context: Context, frame: Frame) -> Iterator[Mark]:
    solution = frame.analysis.solution
    if not (is_straight(solution) or frame.graph) or not issubclass(solution.method.loss, Hinge):
        return
    short = np.flatnonzero(solution.losses > 1e-7)
    if 0 < len(short) <= MOST_MARKED:
        starts = frame.analysis.document.points.plane[short]
        step = (0.0, -1.0) if frame.graph else _unit_step(solution)  # to f's graph, or to a margin
        ends = starts + np.outer((solution.y * solution.losses)[short], step)
        is_lectured = context.theme.presenting and len(short) <= _MOST_BOLD
        stroke = Stroke(translucent(context.theme.ink, 0.7 if is_lectured else 0.3))
        yield Segments(starts, ends, stroke, "Slack ξ")


def draw_normal(context: Context, frame: Frame) -> Iterator[Mark]:
    """The arrow w, and a ruler across the band."""
    solution, theme = frame.analysis.solution, context.theme
    if not is_straight(solution) or frame.picture is None:
        return
    if (ends := _visible_ends(frame)) is None:
        return
    step, pixel = _unit_step(solution), frame.picture.lattice.pixel
    band_pixels = float(np.hypot(*(step / pixel)))
    ahead = step / pixel / band_pixels * (1, -1)  # on the screen, where y runs down
    foot, middle = (ends[0] + share * (ends[1] - ends[0]) for share in (0.78, 0.26))
    tip = foot + step * _ARROW_PIXELS * theme.scale / band_pixels
    yield Segments(foot[None], tip[None], Stroke(theme.ink, 1.6), heads="arrow")
    yield Text(tuple(tip), "w", theme.ink, tuple(12 * ahead))
    if issubclass(solution.method.loss, Hinge) and solution.method.labelled and solution.margin:
        lower, upper = middle - step, middle + step
        yield Segments(lower[None], upper[None], Stroke(theme.accent, 1.6), heads="ruler")
        caption = f"2/‖w‖ = {number(2 * solution.margin, 3)}"
        beside = middle + step * min(1, 2 * _ARROW_PIXELS / band_pixels)
        yield Text(tuple(beside), caption, theme.accent, tuple(ahead * (56, 20)))


def _unit_step(solution: Solution) -> Floats:
    """The shortest move, as the fit measures length, that raises f by 1."""
    assert solution.w is not None
    direction = solution.w / np.abs(solution.w).max() * solution.space.scale**2
    step: Floats = direction / (direction @ solution.w)
    return step


def _visible_ends(frame: Frame) -> Floats | None:
    """Where the boundary enters and leaves the view."""
    paths = frame.picture.outline if frame.picture else ()
    return max(paths, key=len)[[0, -1]] if paths else None

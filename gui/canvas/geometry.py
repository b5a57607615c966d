"""The marks that explain a linear boundary: slack, the normal w, and the band's width."""

from collections.abc import Iterator

import numpy as np

from marginlab.frames import Frame
from marginlab.gui.canvas.context import MOST_MARKED, Context
from marginlab.gui.figure.marks import Mark, Segments, Stroke, Text
from marginlab.gui.formats import number
from marginlab.gui.theme import translucent
from marginlab.solvers.arrays import Floats
from marginlab.solvers.losses import Hinge
from marginlab.solvers.solution import Solution

_ARROW_PIXELS = 56


def is_straight(solution: Solution) -> bool:
    w = solution.w
    return solution.model.task == "classify" and w is not None and len(w) == 2 and bool(w.any())


def _unit_step(solution: Solution) -> Floats:
    """The shortest move, as the fit measures length, that raises f by 1."""
    assert solution.w is not None
    direction = solution.w / np.abs(solution.w).max() * solution.space.scale**2
    step: Floats = direction / (direction @ solution.w)
    return step


def slack(context: Context, frame: Frame) -> Iterator[Mark]:
    solution = frame.analysis.solution
    if not is_straight(solution) or solution.method.loss is not Hinge:
        return
    short = np.flatnonzero(solution.losses > 1e-7)
    if 0 < len(short) <= MOST_MARKED:
        starts = solution.X[short]
        ends = starts + np.outer((solution.y * solution.losses)[short], _unit_step(solution))
        yield Segments(starts, ends, Stroke(translucent(context.theme.ink, 0.3)), "Slack ξ")


def normal(context: Context, frame: Frame) -> Iterator[Mark]:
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
    if solution.method.loss is Hinge and solution.margin:
        lower, upper = middle - step, middle + step
        yield Segments(lower[None], upper[None], Stroke(theme.accent, 1.6), heads="ruler")
        caption = f"2/‖w‖ = {number(2 * solution.margin, 3)}"
        beside = middle + step * min(1, 2 * _ARROW_PIXELS / band_pixels)
        yield Text(tuple(beside), caption, theme.accent, tuple(ahead * (56, 20)))


def _visible_ends(frame: Frame) -> Floats | None:
    """Where the boundary enters and leaves the view."""
    paths = frame.picture.outline if frame.picture else ()
    return max(paths, key=len)[[0, -1]] if paths else None

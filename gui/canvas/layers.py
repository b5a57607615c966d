"""The table of what the canvas can draw, from back to front: one function for each layer."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginlab.document import Layout
from marginlab.frames import PROBABILITY_LEVELS, Frame, gives_chances
from marginlab.gui.canvas.context import (
    MOST_MARKED,
    Context,
    groups,
    point_size,
    rings,
    shading,
    shape_of,
)
from marginlab.gui.canvas.model_names import told_apart
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.slicing import held_columns
from marginlab.gui.figure.marks import (
    Areas,
    Lines,
    Mark,
    Markers,
    Rule,
    Segments,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.figure.shapes import rectangle
from marginlab.gui.formats import number
from marginlab.gui.loss_colours import loss_colour
from marginlab.gui.theme import Theme, translucent
from marginlab.picture import Paths
from marginlab.solvers.arrays import Floats, Mask
from marginlab.solvers.losses import Hinge, Squared
from marginlab.solvers.model import Task
from marginlab.solvers.solution import BOUNDED, FREE, Solution
from marginlab.solvers.svr import EpsilonInsensitive
from marginlab.studies.squares import largest_loss, squares, true_curve

Draw = Callable[[Context, Frame], Iterable[Mark]]
_CROWD = 800
_ARROW_PIXELS = 56
_MOST_FILLED = 60  # squares, or bold slacks


@dataclass(frozen=True)
class Layer:
    """A part of the picture that the Layers menu switches: `draw` gives its marks."""

    name: str  # stored in scenes
    title: str
    draw: Draw
    tasks: tuple[Task, ...] = ("classify",)
    default: bool = True
    front_from: float = math.inf  # with this many points or more, it is drawn over them
    needs: Needs = Needs.ALL

    def is_on(self, layout: Layout) -> bool:
        return layout.layers.get(self.name, self.default)


def _contours(frame: Frame, *levels: float) -> Paths:
    contours = frame.picture.contours if frame.picture else {}
    return tuple(path for level in levels for path in contours.get(level, ()))


def _shading(context: Context, frame: Frame) -> Iterator[Mark]:
    solution, theme = frame.analysis.solution, context.theme
    if frame.picture and not solution.method.labelled:
        yield from shading(frame.picture, replace(theme, negative=theme.paper), "inside")
        yield Areas([], translucent(theme.positive, 0.2), "Inside")
    elif frame.picture:
        yield from shading(frame.picture, theme, "sides" if gives_chances(solution) else "band")


def _population(context: Context, frame: Frame) -> Iterator[Mark]:
    if (cloud := context.cloud) is not None:
        for label, which in groups(cloud, context.document.model):
            colour = translucent(context.theme.of_class(label), 0.22)
            name = "Population" if label == 1 else ""
            yield Markers(cloud.plane[which], Symbol(shape_of(label), 2.6, colour), name)


def _bayes(context: Context, frame: Frame) -> Iterator[Mark]:
    floor = context.floor or (context.extras.floor if context.extras else None)
    if floor and floor.boundary and frame.analysis.fit.method.labelled:
        yield Lines(
            floor.boundary, Stroke(context.theme.series[0], 1.6, "dashed"), "Bayes boundary"
        )


def _hulls(context: Context, frame: Frame) -> Iterator[Mark]:
    if context.extras and (hulls := context.extras.hulls):
        theme = context.theme
        for outline, colour in ((hulls.negative, theme.negative), (hulls.positive, theme.positive)):
            yield Areas([outline], translucent(colour, 0.12))
            yield Lines([np.vstack([outline, outline[:1]])], Stroke(colour, 1.4))
        yield Areas([hulls.overlap], translucent(theme.bad, 0.3), "Where the hulls overlap")
        yield Lines([np.vstack([hulls.overlap, hulls.overlap[:1]])], Stroke(theme.bad, 1.4))
        if np.hypot(*(np.ptp(hulls.overlap, axis=0) / context.box.width)) < 0.02:
            yield Markers(hulls.overlap[:1], Symbol("circle", 16, translucent(theme.bad, 0.5)))


def _origin(context: Context, frame: Frame) -> Iterator[Mark]:
    yield Markers(np.zeros((1, 2)), Symbol("plus", 13, edge=Stroke(context.theme.faint, 1.2)))


def _left_out(context: Context, frame: Frame) -> Iterator[Mark]:
    if context.left_out:
        stroke = Stroke(translucent(context.theme.accent, 0.45))
        paths = [path for each in context.left_out.outlines for path in each]
        yield Lines(paths, stroke, "One point left out")


def _radius(context: Context, frame: Frame) -> Iterator[Mark]:
    if frame.radius:
        name = f"R = {number(frame.analysis.radius, 3)}"
        yield Lines(frame.radius, Stroke(context.theme.faint, 1.4, "dotted"), name)


def _theta(context: Context, frame: Frame) -> Iterator[Mark]:
    if level := frame.analysis.theta_level:
        name = f"θ = {number(frame.analysis.theta, 3)}"
        stroke = Stroke(context.theme.good, 1.8, "dotted")
        yield Lines(_contours(frame, -level, level), stroke, name)


def _band(context: Context, frame: Frame) -> Iterator[Mark]:
    solution = frame.analysis.solution
    if frame.picture and solution.method.labelled and not gives_chances(solution):
        for level in (1.0, -1.0):
            stroke = Stroke(context.theme.of_class(level), 1.5, "dashed")
            yield Lines(_contours(frame, level), stroke)
        yield Lines((), Stroke(context.theme.faint, 1.5, "dashed"), "f = ±1")


def _probability(context: Context, frame: Frame) -> Iterator[Mark]:
    if not gives_chances(frame.analysis.solution) or frame.graph:
        return
    for place, (chance, level) in enumerate(PROBABILITY_LEVELS.items()):
        if paths := _contours(frame, level):
            stroke = Stroke(context.theme.of_class(np.sign(level)), 1.2, "dashed")
            yield Lines(paths, stroke, f"Chance of {context.positive}" if place == 3 else "")
            longest = max(paths, key=len)
            spot = longest[int(len(longest) * (0.3 + 0.12 * place))]
            yield Text(tuple(spot), f"{chance:.0%}", context.theme.ink)


def _residuals(context: Context, frame: Frame) -> Iterator[Mark]:
    solution, xy = frame.analysis.solution, frame.analysis.document.points.plane
    if solution.has_fit and len(xy) <= MOST_MARKED:
        stroke = Stroke(translucent(context.theme.negative, 0.8))
        predicted = np.column_stack([xy[:, 0], solution.values])
        yield Segments(xy, predicted, stroke, "Residuals")
        if held_columns(frame.analysis.document):  # they do not end on the curve
            yield Markers(predicted, Symbol("circle", 3, context.theme.negative))


def _squares(context: Context, frame: Frame) -> Iterator[Mark]:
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


def _largest_loss(context: Context, frame: Frame) -> Iterator[Mark]:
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


def _truth(context: Context, frame: Frame) -> Iterator[Mark]:
    if (curve := true_curve(context.document)) is not None:
        yield Lines([curve], Stroke(context.theme.good, 1.8, "dashed"), "True curve")


def _tube(context: Context, frame: Frame) -> Iterator[Mark]:
    if frame.picture and isinstance(loss := frame.analysis.solution.loss, EpsilonInsensitive):
        (curve,), half = frame.picture.outline, np.array([0.0, loss.epsilon])
        below, above, colour = curve - half, curve + half, context.theme.positive
        yield Areas([np.vstack([below, above[::-1]])], translucent(colour, 0.12))
        yield Lines([below, above], Stroke(colour, 1.5, "dashed"), "f ± ε")


def _test(context: Context, frame: Frame) -> Iterator[Mark]:
    test = context.document.test
    for label, which in groups(test, context.document.model) if len(test) else ():
        edge = Stroke(context.theme.of_class(label), 1.3 if len(test) <= 300 else 0.8)
        symbol = Symbol(shape_of(label), min(6, point_size(len(test)) - 1), None, edge)
        yield Markers(test.plane[which], symbol, "Test points" if label == 1 else "")


def pinned_outline(context: Context, frame: Frame) -> tuple[Lines, str]:
    """With the name that tells the current model from it."""
    assert frame.pinned and frame.analysis.pinned_fit
    pinned, current = told_apart(frame.analysis.pinned_fit, frame.analysis.fit)
    stroke = Stroke(context.theme.series[4], 2.4, "dashed")
    return Lines(frame.pinned.outline, stroke, f"Pinned: {pinned}"), current


def _fit(context: Context, frame: Frame) -> Iterator[Mark]:
    theme, analysis = context.theme, frame.analysis
    name = "Boundary" if analysis.solution.model.task == "classify" else "Fit"
    if frame.pinned:
        pinned, name = pinned_outline(context, frame)
        yield pinned
    if frame.picture:
        yield Lines(frame.picture.outline, Stroke(theme.ink, 2.2), name)
    if frame.graph:
        curve = "Chance of +1" if gives_chances(analysis.solution) else "f"
        yield Rule("y", 0, Stroke(theme.faint, 1, "dotted"))
        yield Lines(frame.graph, Stroke(theme.series[0], 2.4), curve)


def _support_vectors(context: Context, frame: Frame) -> Iterator[Mark]:
    """A ring round each support vector: solid if it is free, 0 < a < C, and dotted at a = C."""
    solution, theme = frame.analysis.solution, context.theme
    if (kinds := solution.kinds) is None or np.count_nonzero(kinds == FREE) > MOST_MARKED:
        return
    points = frame.analysis.document.points
    if not solution.method.hard and np.count_nonzero(kinds) <= MOST_MARKED:
        dotted = Stroke(translucent(theme.ink, 0.85), 1.3, "dotted")
        yield from rings(points, np.flatnonzero(kinds == BOUNDED), dotted, "Bounded SV")
    name = "Support vector" if solution.method.hard else "Free SV"
    yield from rings(points, np.flatnonzero(kinds == FREE), Stroke(theme.ink, 1.8), name)


def _errors(context: Context, frame: Frame) -> Iterator[Mark]:
    solution, xy = frame.analysis.solution, frame.analysis.document.points.plane
    if solution.has_fit:
        name = "Misclassified" if solution.method.labelled else "Outlier"
        yield from crosses(xy, solution.errs(solution.y, solution.values), context.theme, name)


def crosses(xy: Floats, missed: Mask, theme: Theme, name: str) -> Iterator[Mark]:
    if 0 < np.count_nonzero(missed) <= MOST_MARKED:
        size = point_size(len(xy))
        cross = Symbol("cross", size + 1, edge=Stroke(theme.ink, 1.5 if size > 5 else 1))
        yield Markers(xy[missed], cross, name)


def is_straight(solution: Solution) -> bool:
    """Whether the boundary is a straight line in the plane."""
    w = solution.w
    return solution.model.task == "classify" and w is not None and len(w) == 2 and bool(w.any())


def _unit_step(solution: Solution) -> Floats:
    """The shortest move, as the fit measures length, that raises f by 1."""
    assert solution.w is not None
    direction = solution.w / np.abs(solution.w).max() * solution.space.scale**2
    step: Floats = direction / (direction @ solution.w)
    return step


def _slack(context: Context, frame: Frame) -> Iterator[Mark]:
    solution = frame.analysis.solution
    if not (is_straight(solution) or frame.graph) or not issubclass(solution.method.loss, Hinge):
        return
    short = np.flatnonzero(solution.losses > 1e-7)
    if 0 < len(short) <= MOST_MARKED:
        starts = frame.analysis.document.points.plane[short]
        step = (0.0, -1.0) if frame.graph else _unit_step(solution)  # to f's graph, or to a margin
        ends = starts + np.outer((solution.y * solution.losses)[short], step)
        is_lectured = context.theme.presenting and len(short) <= _MOST_FILLED
        stroke = Stroke(translucent(context.theme.ink, 0.7 if is_lectured else 0.3))
        yield Segments(starts, ends, stroke, "Slack ξ")


def _normal(context: Context, frame: Frame) -> Iterator[Mark]:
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


def _visible_ends(frame: Frame) -> Floats | None:
    """Where the boundary enters and leaves the view."""
    paths = frame.picture.outline if frame.picture else ()
    return max(paths, key=len)[[0, -1]] if paths else None


_BOTH: tuple[Task, ...] = ("classify", "regress")
_ANY, _WHOLE = Needs.NOTHING, Needs.PLOTTED_FIT | Needs.PLANE
LAYERS = {
    layer.name: layer
    for layer in (
        Layer("shading", "Shading", _shading, needs=_ANY),
        Layer("population", "Population", _population, _BOTH, default=False, needs=_ANY),
        Layer("bayes", "Bayes Boundary", _bayes, front_from=_CROWD, needs=_ANY),
        Layer("hulls", "Overlapping Hulls", _hulls),
        Layer("origin", "Origin", _origin, _BOTH, needs=_WHOLE),
        Layer(
            "leave-one-out",
            "Leave-One-Out Fits",
            _left_out,
            _BOTH,
            default=False,
            needs=Needs.TWO_CLASSES,
        ),
        Layer("radius", "Circle of Radius R", _radius, _BOTH, default=False, needs=_WHOLE),
        Layer("slack", "Slack Segments", _slack, needs=Needs.TWO_CLASSES | Needs.PLOTTED_FIT),
        Layer("tube", "Tube f ± ε", _tube, ("regress",), needs=_ANY),
        Layer("largest-loss", "Largest Loss M", _largest_loss, ("regress",), default=False),
        Layer("squares", "Residuals as Squares", _squares, ("regress",), default=False),
        Layer("truth", "True Curve", _truth, ("regress",), needs=_ANY),
        Layer("residuals", "Residuals", _residuals, ("regress",), needs=_ANY),
        Layer("theta", "θ Band", _theta, default=False, needs=Needs.TWO_CLASSES),
        Layer("band", "Margins f = ±1", _band, front_from=_CROWD, needs=_ANY),
        Layer("probability", "Probability Contours", _probability, needs=_ANY),
        Layer("test", "Test Points", _test, _BOTH, needs=_ANY),
        Layer("fit", "Boundary or Curve", _fit, _BOTH, front_from=_CROWD, needs=_ANY),
        Layer("support", "Support Vectors", _support_vectors, _BOTH, front_from=0, needs=_ANY),
        Layer("errors", "Misclassified Points", _errors, front_from=0, needs=Needs.TWO_CLASSES),
        Layer("normal", "w Arrow and Ruler", _normal, front_from=0),
    )
}

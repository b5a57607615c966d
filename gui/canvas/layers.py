"""The table of what the canvas can draw, from back to front: one function for each layer."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginlab.document import Layout
from marginlab.frames import PROBABILITY_LEVELS, Frame, gives_chances
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.model_names import told_apart
from marginlab.gui.canvas.needs import Needs
from marginlab.gui.canvas.point_symbols import MOST_MARKED, groups, point_size, rings, shape_of
from marginlab.gui.canvas.regression import (
    draw_largest_loss,
    draw_residuals,
    draw_squares,
    draw_truth,
    draw_tube,
)
from marginlab.gui.canvas.shading import shading
from marginlab.gui.canvas.straight_boundary import draw_normal, draw_slack
from marginlab.gui.figure.marks import (
    Areas,
    Lines,
    Mark,
    Markers,
    Rule,
    Stroke,
    Symbol,
    Text,
)
from marginlab.gui.formats import number
from marginlab.gui.theme import Theme, translucent
from marginlab.picture import Paths
from marginlab.solvers.arrays import Floats, Mask
from marginlab.solvers.model import Task
from marginlab.solvers.solution import BOUNDED, FREE

Draw = Callable[[Context, Frame], Iterable[Mark]]
_CROWD = 800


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
    name = f"Chance of {context.positive}"
    for place, (chance, level) in enumerate(reversed(PROBABILITY_LEVELS.items())):
        if paths := _contours(frame, level):
            stroke = Stroke(context.theme.of_class(np.sign(level)), 1.2, "dashed")
            yield Lines(paths, stroke, name)
            longest, name = max(paths, key=len), ""
            spot = longest[int(len(longest) * (0.66 - 0.12 * place))]
            yield Text(tuple(spot), f"{chance:.0%}", context.theme.ink)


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
        Layer("slack", "Slack Segments", draw_slack, needs=Needs.TWO_CLASSES | Needs.PLOTTED_FIT),
        Layer("tube", "Tube f ± ε", draw_tube, ("regress",), needs=_ANY),
        Layer("largest-loss", "Largest Loss M", draw_largest_loss, ("regress",), default=False),
        Layer("squares", "Residuals as Squares", draw_squares, ("regress",), default=False),
        Layer("truth", "True Curve", draw_truth, ("regress",), needs=_ANY),
        Layer("residuals", "Residuals", draw_residuals, ("regress",), needs=_ANY),
        Layer("theta", "θ Band", _theta, default=False, needs=Needs.TWO_CLASSES),
        Layer("band", "Margins f = ±1", _band, front_from=_CROWD, needs=_ANY),
        Layer("probability", "Probability Contours", _probability, front_from=0, needs=_ANY),
        Layer("test", "Test Points", _test, _BOTH, needs=_ANY),
        Layer("fit", "Boundary or Curve", _fit, _BOTH, front_from=_CROWD, needs=_ANY),
        Layer("support", "Support Vectors", _support_vectors, _BOTH, front_from=0, needs=_ANY),
        Layer("errors", "Misclassified Points", _errors, front_from=0, needs=Needs.TWO_CLASSES),
        Layer("normal", "w Arrow and Ruler", draw_normal, front_from=0),
    )
}

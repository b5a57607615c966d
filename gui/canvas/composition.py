"""The canvas as a figure. The window, the exports and `marginlab plot` all draw this."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from marginlab.document import Document, Layout
from marginlab.evaluation import message_of
from marginlab.frames import Frame, PictureRequest
from marginlab.gui.canvas import several_classes
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.layers import LAYERS, Layer
from marginlab.gui.canvas.point_symbols import MOST_MARKED, point_markers
from marginlab.gui.canvas.slicing import about_slice
from marginlab.gui.figure.axis import scales_of
from marginlab.gui.figure.marks import Figure, Mark, Raster
from marginlab.gui.figure.plot import Plot
from marginlab.gui.state.overlay import Overlay
from marginlab.picture import Lattice
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.multiclass import Multiclass

EMPTY_CANVAS = {
    "classify": "Click to add a point, and right-click to add one of the other class.",
    "regress": "Click to add points, and a curve will be fitted through them.",
}
_ONE_INPUT = "Click to add a point. Its height chooses its class."
_ONE_CLASS = "Click to add points, and a boundary will be drawn round most of them."
_OTHER_WAYS = "\nOr drop a data file here, or choose a population on the left."
_WITHOUT_A_FIT = ("population", "origin", "radius", "test", "truth")  # they give none away
_UNEQUAL = "The axes have different scales, so angles and distances look distorted."


def picture_request_of(plot: Plot, layout: Layout) -> PictureRequest:
    width, height = (max(8, round(side)) for side in (plot.frame.width(), plot.frame.height()))
    lattice = Lattice(plot.mapping.box, width, height, cuts=tuple(layout.cuts.items()))
    theta, radius = LAYERS["theta"].is_on(layout), LAYERS["radius"].is_on(layout)
    return PictureRequest(lattice, theta, radius, layout.focus)


def compose(context: Context, layout: Layout, overlays: Sequence[Overlay] = ()) -> Figure:
    """The layers that are on, the points, and what the views lay over them, from back to front."""
    document = context.document
    laid = [mark for overlay in overlays for mark in overlay.marks]
    marks: list[Mark] = [mark for mark in laid if isinstance(mark, Raster)]
    rest = [mark for mark in laid if not isinstance(mark, Raster)]
    if any(overlay.alone for overlay in overlays):
        marks += rest
    else:
        behind = _layers(context, layout, in_front=False)
        marks = marks or [mark for mark in behind if isinstance(mark, Raster)]
        marks += [*rest, *(mark for mark in behind if not isinstance(mark, Raster))]
        points = point_markers(document, document.points.plane, context.theme, labelled=True)
        part = context.frame.part if context.frame else None
        marks += (several_classes.faded(each, document.points, part) for each in points)
        marks += _layers(context, layout, in_front=True)
    remarks = *(overlay.remark for overlay in overlays), *_remarks(context, layout)
    return Figure(
        [*marks, *(mark for overlay in overlays for mark in overlay.front)],
        *scales_of(document),
        message="" if len(document.points) else _invitation(document) + _OTHER_WAYS,
        footnote="\n".join(filter(None, remarks)),
    )


def for_export(overlays: Iterable[Overlay]) -> list[Overlay]:
    """Their remarks are for whoever holds the mouse, unless they explain a whole other picture."""
    return [each if each.alone else replace(each, remark="") for each in overlays]


def _invitation(document: Document) -> str:
    if document.model.task == "classify" and not uses_labels(document.model):
        return _ONE_CLASS
    return _ONE_INPUT if document.points.roles.up is None else EMPTY_CANVAS[document.model.task]


def _layers(context: Context, layout: Layout, *, in_front: bool) -> list[Mark]:
    if context.frame is None:
        return []
    fitted = context.frame.analysis.document
    if fitted.points.roles.plotted != context.document.points.roles.plotted:
        return []  # it was drawn for other axes
    return [
        mark
        for layer in LAYERS.values()
        if (len(context.document.points) >= layer.front_from) == in_front
        and fitted.model.task in layer.tasks
        and layer.is_on(layout)
        and (not context.concealed or layer.name in _WITHOUT_A_FIT)
        for mark in _marks_of(layer, context, context.frame)
    ]


def _marks_of(layer: Layer, context: Context, frame: Frame) -> Iterable[Mark]:
    if isinstance(frame.analysis.fit, Multiclass):
        return several_classes.marks_of(layer, context, frame)
    return () if layer.needs.unmet(frame.analysis.document) else layer.draw(context, frame)


def _remarks(context: Context, layout: Layout) -> Iterable[str]:
    document = context.document
    if context.frame and len(document.points) and not context.concealed:
        picture = context.frame.picture
        cuts = dict(picture.lattice.cuts) if picture else layout.cuts
        yield about_slice(context.frame.analysis.document, cuts)
        for layer in LAYERS.values():
            if layer.is_on(layout) and not layer.default and document.model.task in layer.tasks:
                yield layer.needs.unmet(document, f"“{layer.title}”")
        solution = context.frame.analysis.fit
        if isinstance(solution, Multiclass):
            yield from several_classes.remarks(context.frame)
        if solution.status != "optimal":
            yield message_of(context.frame.analysis.document.points, context.frame.analysis.fit)
        elif LAYERS["radius"].is_on(layout) and solution.space.kernel.local:
            yield "This kernel puts every point at R = 1 in feature space, so there is no circle."
        support = 0 if solution.support is None else len(solution.support)
        marked = {"support": support, "errors": context.frame.analysis.scores.train_errors or 0}
        if any(LAYERS[name].is_on(layout) and n > MOST_MARKED for name, n in marked.items()):
            yield f"Rings and crosses are left out where there are over {MOST_MARKED:,}."
    if context.left_out and not context.concealed:
        yield context.left_out.text
    if (
        not layout.equal_scales
        and len(document.points.roles.plotted_inputs(document.model.task)) > 1
    ):
        yield _UNEQUAL

"""The canvas as a figure. The window, the exports and `marginlab plot` all draw this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from marginlab.document import View
from marginlab.frames import Sight
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.canvas.scenery import MOST_MARKED, Scenery, point_markers
from marginlab.gui.figure.marks import Figure, Mark, Raster, Scale
from marginlab.gui.figure.plot import Plot
from marginlab.picture import Lattice

EMPTY_CANVAS = {
    "classify": "Click to add a point, and right-click to add one of the other class.",
    "regress": "Click to add points, and a curve will be fitted through them.",
}
_OTHER_WAYS = "\nOr drop a data file here, or choose a population on the left."
_UNEQUAL = "The axes have different scales, so angles and distances look distorted."


def sight_of(plot: Plot, view: View) -> Sight:
    mapping = plot.mapping
    width, height = (
        max(8, round(side)) for side in (mapping.frame.width(), mapping.frame.height())
    )
    lattice = Lattice(mapping.box, width, height)
    return Sight(lattice, LAYERS["theta"].is_on(view), LAYERS["radius"].is_on(view))


@dataclass(frozen=True)
class Overlay:
    """What a teaching view adds. It goes under the fit, and its shading replaces the fit's."""

    marks: Sequence[Mark] = ()
    front: Sequence[Mark] = ()  # these go over everything
    alone: bool = False  # in place of the points and the fit
    remark: str = ""


NO_OVERLAY = Overlay()


def compose(scenery: Scenery, view: View, overlay: Overlay = NO_OVERLAY) -> Figure:
    document = scenery.document
    marks: list[Mark] = [mark for mark in overlay.marks if isinstance(mark, Raster)]
    rest = [mark for mark in overlay.marks if mark not in marks]
    if overlay.alone:
        marks += rest
    else:
        behind = _layers(scenery, view, in_front=False)
        marks = marks or [mark for mark in behind if isinstance(mark, Raster)]
        marks += [*rest, *(mark for mark in behind if not isinstance(mark, Raster))]
        marks += point_markers(document, document.points.values, scenery.theme, labelled=True)
        marks += _layers(scenery, view, in_front=True)
    return Figure(
        [*marks, *overlay.front],
        Scale(document.points.titles[0]),
        Scale(document.points.titles[1]),
        message="" if len(document.points) else EMPTY_CANVAS[document.model.task] + _OTHER_WAYS,
        footnote="\n".join(filter(None, [overlay.remark, *_remarks(scenery, view)])),
    )


def _layers(scenery: Scenery, view: View, *, in_front: bool) -> list[Mark]:
    if scenery.frame is None:
        return []
    task = scenery.frame.analysis.document.model.task
    return [
        mark
        for layer in LAYERS.values()
        if (len(scenery.document.points) >= layer.front_from) == in_front
        and task in layer.tasks
        and layer.is_on(view)
        for mark in layer.draw(scenery, scenery.frame)
    ]


def _remarks(scenery: Scenery, view: View) -> Iterable[str]:
    if scenery.frame and len(scenery.document.points):
        solution = scenery.frame.analysis.solution
        if solution.status != "optimal":
            yield solution.message
        elif LAYERS["radius"].is_on(view) and solution.space.kernel.local:
            yield "This kernel puts every point at R = 1 in feature space, so there is no circle."
        support = 0 if solution.support is None else len(solution.support)
        if max(support, scenery.frame.analysis.scores.train_errors or 0) > MOST_MARKED:
            yield f"Rings and crosses are left out where there are over {MOST_MARKED:,}."
    if scenery.left_out:
        yield scenery.left_out.text
    if not view.equal_scales and scenery.document.model.task == "classify":
        yield _UNEQUAL

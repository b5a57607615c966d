"""Which part of the plane to show."""

from dataclasses import replace

import numpy as np

from marginlab import populations
from marginlab.box import Box
from marginlab.document import Document, Layout, Scene
from marginlab.solvers.arrays import Floats

EMPTY = Box(-1.15, 1.15, -1.15, 1.15)
_MOST_UNEQUAL = 6.0  # beyond this ratio of ranges, equal scales would leave a sliver
_PADDING = 0.06
_HEADROOM = 0.08  # for the legend
_LABEL_REACH = 1.75  # the labels are at ±1, and f goes on beyond them


def fitted(document: Document) -> tuple[Box, bool]:
    """A box around everything, and whether equal scales suit it. A lesson's points fill it."""
    xy = np.vstack([document.points.plane, document.test.plane])
    if document.provenance and not document.lesson:
        left, right, bottom, top = populations.box(document.provenance.spec)
        xy = np.vstack([xy, [(left, bottom), (right, top)]])
    if document.points.roles.up is None:
        across = xy[:, 0] if len(xy) else np.array([-1.0, 1.0])
        box, _ = _around(np.column_stack([across, 0 * across]), _HEADROOM)
        return Box(box.left, box.right, -_LABEL_REACH, _LABEL_REACH), False
    if not len(xy):
        return EMPTY, True
    box, equal = _around(xy, 0.0 if document.lesson else _HEADROOM)
    return box, equal and document.model.task == "classify"  # a regression's axes differ in units


def _around(xy: Floats, headroom: float) -> tuple[Box, bool]:
    low, high = xy.min(axis=0), xy.max(axis=0)
    centre, size = low / 2 + high / 2, high - low
    size = np.where(size > _narrowest(centre), size, 0)
    equal = size.min() == 0 or size.max() <= _MOST_UNEQUAL * size.min()
    size = np.maximum(np.where(size > 0, size, size.max() or 2.0), 100 * _narrowest(centre))
    low, high = centre - size * (0.5 + _PADDING), centre + size * (0.5 + _PADDING)
    return _box(low, high + np.array([0, headroom * size[1]])), bool(equal)


def settled(scene: Scene) -> Layout:
    """The scene's view, with a box that can be shown."""
    layout = scene.layout
    if layout.box and usable(layout.box):
        return layout
    box, equal = fitted(scene.document)
    return replace(layout, box=box, equal_scales=equal and layout.equal_scales)


def zoomed(box: Box, about: Floats, factor: float) -> Box:
    """No change where float64 could no longer tell the pixels apart."""
    low, high = (about + (corner - about) * factor for corner in _corners(box))
    return new if usable(new := _box(low, high)) else box


def shifted(box: Box, by: Floats) -> Box:
    low, high = _corners(box)
    return _box(low + by, high + by)


def usable(box: Box) -> bool:
    """Whether float64 can still tell the box's pixels apart."""
    low, high = _corners(box)
    return bool(((high - low > _narrowest(low)) & (high - low < 1e200)).all())


def _narrowest(centre: Floats) -> Floats:
    return np.maximum(np.abs(centre) * 1e-12, 1e-200)


def _corners(box: Box) -> tuple[Floats, Floats]:
    return np.array([box.left, box.bottom]), np.array([box.right, box.top])


def _box(low: Floats, high: Floats) -> Box:
    return Box(float(low[0]), float(high[0]), float(low[1]), float(high[1]))

"""Why no line separates two classes: their convex hulls overlap."""

from dataclasses import dataclass

import numpy as np

from marginlab.dataset import Dataset
from marginlab.solvers.arrays import Floats


@dataclass(frozen=True, eq=False)
class Hulls:
    """Polygons, anticlockwise and not closed. One may be a mere segment or a single point."""

    negative: Floats
    positive: Floats
    overlap: Floats


def hulls(points: Dataset, offset: bool = True) -> Hulls | None:
    """None unless they overlap. Without an offset, each hull takes in the origin too."""
    classes = [points.plane[points.labels == label] for label in (0, 1)]
    if not all(len(each) for each in classes):
        return None
    origin = np.zeros((0 if offset else 1, 2))
    negative, positive = (_hull(np.vstack([each, origin])) for each in classes)
    slack = 1e-9 * np.ptp(np.vstack([negative, positive]), axis=0)
    overlap = negative
    for start, normal in _sides(positive):
        overlap = clipped(overlap, (overlap - start) @ normal + np.abs(normal) @ slack)
    return Hulls(negative, positive, overlap) if len(overlap) else None


def _hull(xy: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    extent = np.ptp(xy, axis=0)
    unit = (xy - xy[0]) / np.where(extent > 0, extent, 1.0)
    try:
        return xy[ConvexHull(unit).vertices]
    except QhullError:  # the points lie on one line
        along = unit[:, extent.argmax()]
        return np.unique(xy[[along.argmin(), along.argmax()]], axis=0)


def _sides(polygon: Floats) -> list[tuple[Floats, Floats]]:
    """A point and an inward normal for each half-plane that bounds the polygon."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    sides = list(zip(polygon, edges[:, ::-1] * [-1, 1], strict=True))
    # The bounding box closes off a segment or a single point.
    sides += [(polygon.min(axis=0), axis) for axis in np.eye(2)]
    return sides + [(polygon.max(axis=0), -axis) for axis in np.eye(2)]


def clipped(polygon: Floats, heights: Floats) -> Floats:
    """The part of a convex polygon whose height above a line is not negative."""
    kept = []
    for index, (corner, height) in enumerate(zip(polygon, heights, strict=True)):
        previous, before = polygon[index - 1], heights[index - 1]
        if (before < 0) != (height < 0):
            kept.append(previous + (corner - previous) * before / (before - height))
        if height >= 0:
            kept.append(corner)
    return np.array(kept).reshape(-1, 2)

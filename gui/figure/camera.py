"""Three dimensions as marks in two, so that screens, exports and tests need no OpenGL."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.studies.hulls import clipped


@dataclass(frozen=True)
class Camera:
    """An orthographic view of the origin, with the third axis upright. Angles are in degrees."""

    turn: float  # about the upright axis; at 0 the first axis points to the right
    tilt: float  # 0 looks from the side, and 90 from above

    @property
    def frame(self) -> Floats:
        """Rows: to the right, up, and towards the eye."""
        angles = np.radians([self.turn, self.tilt])
        (c, level), (s, rise) = np.cos(angles), np.sin(angles)
        return np.array([[c, s, 0], [-s * rise, c * rise, level], [s * level, -c * level, rise]])

    def project(self, places: Floats) -> Floats:
        """From (..., 3) to (..., 2)."""
        return places @ self.frame[:2].T

    def nearness(self, places: Floats) -> Floats:
        return np.asarray(places @ self.frame[2])

    def clearance(self, places: Floats, plane: Floats) -> Floats:
        """Above 0 for the places in front of the plane where plane·(p, 1) = 0."""
        facing = 1.0 if plane[:3] @ self.frame[2] >= 0 else -1.0
        return np.asarray(facing * (places @ plane[:3] + plane[3]))


def section(plane: Floats, half: float = 1.0) -> Floats:
    """The corners (k, 3) of the part of a plane that lies in the cube [−half, half]³."""
    normal = plane[:3]
    foot, axes = -plane[3] * normal / (normal @ normal), np.linalg.svd(normal[None])[2][1:]
    polygon = 2 * half * np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
    for face in (*np.eye(3), *-np.eye(3)):
        polygon = clipped(polygon, half - (foot + polygon @ axes) @ face)
    return np.asarray(foot + polygon @ axes)


def where_positive(path: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of a path's segments, cut off where their height falls below 0."""
    before, after = heights[:-1], heights[1:]
    kept = ((before > 0) | (after > 0)) & np.isfinite(before + after)
    starts, ends, before, after = path[:-1][kept], path[1:][kept], before[kept], after[kept]
    fall = np.where(before == after, 1.0, before - after)
    crossing = starts + (ends - starts) * (before / fall)[:, None]
    return (
        np.where(before[:, None] > 0, starts, crossing),
        np.where(after[:, None] > 0, ends, crossing),
    )

"""A fine lattice of cells over a box in the plane: a quick way to many signs of a kernel sum."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.solution import Solution

SIDE = 256  # cells


@dataclass(frozen=True, eq=False)
class Cells:
    corners: Floats  # (2, 2): the lowest and the highest

    @property
    def size(self) -> Floats:
        return np.asarray(np.ptp(self.corners, axis=0) / SIDE)

    @property
    def centres(self) -> tuple[Floats, Floats]:
        across, up = self.corners[0, :, None] + self.size[:, None] * (np.arange(SIDE) + 0.5)
        return across, up

    def of(self, Z: Floats) -> Indices:
        """The cell nearest to each row of Z, as an index into a flattened grid."""
        places = (Z - self.corners[0]) / np.where(self.size > 0, self.size, 1)
        return np.asarray(np.clip(places, 0, SIDE - 1).astype(np.intp) @ (1, SIDE))


def certain_signs(solution: Solution, corners: Floats, Z: Floats) -> Floats:
    """The sign of f at each row of Z in the box, or 0 where f at its cell's centre leaves a doubt.

    Within a cell f moves by at most ‖w‖·‖φ(x) − φ(z)‖ = ‖w‖·√(2 − 2k(x, z)).
    """
    space, cells = solution.space, Cells(corners)
    if not space.kernel.local or solution.status != "optimal":
        return np.zeros(len(Z))
    k = space.gram(corners[:1], corners[:1] + cells.size / 2)[0, 0]
    reach = 1.01 * solution.norm_w * np.sqrt(2 - 2 * k) + 1e-6  # with room for rounding
    at_centres = solution.grid(*cells.centres).ravel()[cells.of(Z)]
    return np.where(np.abs(at_centres) > reach, np.sign(at_centres), 0.0)

"""A first point for a sum of hinges, so that an active set need not admit points one by one.

Each corner is rounded off over a band of margins, as in Huber's loss, which Newton's method can
minimise, and the band is narrowed until few points are left in it.
"""

from typing import NamedTuple

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.numerics import linalg, sums

_NARROWING = 0.25
_MAX_STEPS = 60


class Tilt(NamedTuple):
    """A term costs·z in the objective. The targets then say nothing of where f will lie."""

    costs: Floats
    start: Floats  # a guess at z
    size: float  # of the values of f there


def minimise(
    F: Floats,
    hinges: Hinges,
    l2_diagonal: Floats,
    few: int,
    progress: Progress,
    tilt: Tilt | None = None,
) -> tuple[Floats, Floats]:
    """Approximately minimise ½Σ l2_diagonalⱼ·zⱼ² + Σ hinges of f = Fz.

    Gives z, and each multiplier over its limit, about `few` of which are strictly between 0 and 1.
    """
    F, slopes, has_offset = hinges.at_rows(F), hinges.slopes, not l2_diagonal[0]
    signs, weights = np.sign(slopes), np.abs(slopes)
    l2_diagonal = np.maximum(l2_diagonal, 1e-15 * np.einsum("ij,ij->j", F, F) + 1e-300)
    z, size = np.zeros(F.shape[1]), hinges.size(has_offset)
    z[0] = has_offset * (hinges.targets.min() + size)
    costs, narrowest = np.zeros(len(z)), 1e-5 * size
    if tilt:
        costs, z, size, narrowest = tilt.costs, tilt.start.copy(), tilt.size, 1e-9 * tilt.size
    shortfall, width = signs * (hinges.targets - F @ z), 2.0 * size
    roots, zones = np.sqrt(weights), _zones(shortfall, width)
    for count in range(_MAX_STEPS + 2 * len(z)):
        progress(0.5 * count / (count + 10))
        band = zones == 1
        shares = np.where(band, shortfall / width, zones == 2)
        normal = _normal(F, roots, np.flatnonzero(band), progress) / width
        damping = l2_diagonal + 1e-14 * normal.diagonal()
        factor = linalg.cholesky(linalg.add_to_diagonal(normal, damping))
        if factor is None:
            break
        own = l2_diagonal * z + costs
        step = linalg.solve(factor, (shares * slopes) @ F - own)
        rates, growth = signs * (F @ step), float((l2_diagonal * step) @ step)
        length = _length(shortfall, rates, weights * rates, width, float(own @ step), growth)
        z += length * step
        shortfall -= length * rates
        before, zones = zones, _zones(shortfall, width)
        inside, changed = np.count_nonzero(zones == 1), np.count_nonzero(zones != before)
        is_last = inside <= few or width < narrowest
        if is_last and not changed and length > 0.9:
            break
        if not is_last and changed <= 0.1 * inside and length > 0.5:
            width *= _NARROWING  # with the old zones, the next step predicts the new minimum
    return z, np.clip(shortfall / width, 0.0, 1.0)


def _normal(F: Floats, roots: Floats, band: Indices, progress: Progress) -> Floats:
    normal = np.zeros((F.shape[1], F.shape[1]))
    for block in sums.blocks(len(band), F.shape[1], 1_000_000):
        progress(0.0)
        rows = F[band[block]]
        rows *= roots[band[block], None]
        normal += rows.T @ rows
    return normal


def _zones(shortfall: Floats, width: float) -> np.ndarray:
    """0 outside the margin, 1 in the band, 2 beyond it."""
    return np.add(shortfall > 0, shortfall >= width, dtype=np.int8)


def _length(
    shortfall: Floats, rates: Floats, gains: Floats, width: float, start: float, growth: float
) -> float:
    """Roughly where the slope along the step is zero, by false position.

    The penalty's slope is start + length·growth, and `gains` are the rates times the weights.
    """

    def slope(length: float) -> float:
        held = np.minimum(np.maximum(shortfall - length * rates, 0.0), width)
        return start + length * growth - float(held @ gains) / width

    near, far, first, at_far = 0.0, 1.0, slope(0.0), slope(1.0)
    at_near, length = first, 1.0
    if first >= 0:
        return 0.0
    if at_far <= -0.1 * first:
        return 1.0
    for _ in range(40):
        secant = at_near / (at_near - at_far)
        length = near + (far - near) * min(max(secant, 0.1), 0.9)
        if abs(value := slope(length)) <= -0.2 * first:
            break
        if value < 0:
            near, at_near = length, value
        else:
            far, at_far = length, value
    return length

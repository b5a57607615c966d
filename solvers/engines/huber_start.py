"""A first point for a sum of hinges, so that an active set need not admit points one by one.

Each corner is rounded off over a band of margins, as in Huber's loss, which Newton's method can
minimise, and the band is narrowed until few points are left in it.
"""

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.numerics import linalg, sums

_NARROWING = 0.25
_MAX_STEPS = 60


def minimise(
    F: Floats, hinges: Hinges, l2_diagonal: Floats, few: int, progress: Progress
) -> tuple[Floats, Floats]:
    """Approximately minimise ½Σ l2_diagonalⱼ·zⱼ² + Σ hinges of f = Fz.

    Gives z, and each multiplier over its limit, about `few` of which are strictly between 0 and 1.
    """
    F, slopes, has_offset = hinges.at_rows(F), hinges.slopes, not l2_diagonal[0]
    l2_diagonal = np.maximum(l2_diagonal, 1e-15 * np.einsum("ij,ij->j", F, F) + 1e-300)
    z, size = np.zeros(F.shape[1]), hinges.size(has_offset)
    z[0] = has_offset * (hinges.targets.min() + size)
    shortfall, width = slopes * (hinges.targets - z[0]), 2.0 * size
    zones = _zones(shortfall, width)
    for count in range(_MAX_STEPS + 2 * len(z)):
        progress(0.5 * count / (count + 10))
        band = zones == 1
        shares = np.where(band, shortfall / width, zones == 2)
        normal = _normal(F, slopes, np.flatnonzero(band), progress) / width
        damping = l2_diagonal + 1e-14 * normal.diagonal()
        factor = linalg.cholesky(linalg.add_to_diagonal(normal, damping))
        if factor is None:
            break
        step = linalg.solve(factor, (shares * slopes) @ F - l2_diagonal * z)
        rates = slopes * (F @ step)
        length = _length(shortfall, rates, width, l2_diagonal * step, z, step)
        z += length * step
        shortfall -= length * rates
        before, zones = zones, _zones(shortfall, width)
        inside, changed = np.count_nonzero(zones == 1), np.count_nonzero(zones != before)
        is_last = inside <= few or width < 1e-5 * size
        if is_last and not changed and length > 0.9:
            break
        if not is_last and changed <= 0.1 * inside and length > 0.5:
            width *= _NARROWING  # with the old zones, the next step predicts the new minimum
    return z, np.clip(shortfall / width, 0.0, 1.0)


def _normal(F: Floats, slopes: Floats, band: Indices, progress: Progress) -> Floats:
    normal = np.zeros((F.shape[1], F.shape[1]))
    for block in sums.blocks(len(band), F.shape[1], 1_000_000):
        progress(0.0)
        rows = F[band[block]]
        rows *= slopes[band[block], None]
        normal += rows.T @ rows
    return normal


def _zones(shortfall: Floats, width: float) -> np.ndarray:
    """0 outside the margin, 1 in the band, 2 beyond it."""
    return np.add(shortfall > 0, shortfall >= width, dtype=np.int8)


def _length(
    shortfall: Floats, rates: Floats, width: float, penalised: Floats, z: Floats, step: Floats
) -> float:
    """Roughly where the slope along the step is zero, by false position."""
    start, growth = float(penalised @ z), float(penalised @ step)

    def slope(length: float) -> float:
        held = np.minimum(np.maximum(shortfall - length * rates, 0.0), width)
        return start + length * growth - float(held @ rates) / width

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

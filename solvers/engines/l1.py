"""A quadratic plus an l1 penalty, by an active set of non-zero weights. Zeros are exact."""

import numpy as np

from marginlab.solvers.arrays import EPS, Floats, Progress
from marginlab.solvers.numerics import linalg


def minimise(
    A: Floats,
    slopes: Floats,
    allowed: Floats,
    l1_weights: Floats,
    start: Floats,
    progress: Progress,
) -> Floats:
    """The z that minimises ½‖A(z − start)‖² − slopes·(z − start) + Σ l1_weightsⱼ|zⱼ|.

    `allowed` is the rounding in `slopes`.
    """
    root = _compressed(A)
    lengths = np.sqrt(np.einsum("ij,ij->j", root, root)) + 1e-150
    z, signs = start.copy(), np.sign(start)
    active, refused = (z != 0) | (l1_weights == 0), np.zeros(len(z), dtype=bool)
    entering, settled = -1, not active.any()
    for _ in range(200 + 50 * min(root.shape)):
        progress(0.0)
        descent = slopes - (root @ (z - start)) @ root
        if settled:
            violation = np.where(
                active | refused, 0.0, (np.abs(descent) - l1_weights - allowed) / lengths
            )
            entering = int(violation.argmax())
            if violation[entering] <= 0:
                break
            active[entering], signs[entering] = True, np.sign(descent[entering])
        which = np.flatnonzero(active)
        residual = (descent - l1_weights * signs)[which] / lengths[which]
        step = _solve(root[:, which] / lengths[which], residual) / lengths[which]
        shrinking = (step * signs[which] < 0) & (l1_weights[which] > 0)
        reaches = np.where(shrinking, np.abs(z[which] / step), np.inf)
        length = min(1.0, float(reaches.min()))
        z[which] += length * step
        if not (settled := length == 1.0):
            leaving = which[reaches.argmin()]
            z[leaving], active[leaving] = 0.0, False
            # A weight that leaves as soon as it enters was let in by rounding.
            refused[leaving] = leaving == entering and length == 0
            settled = bool(refused[leaving]) or not active.any()
    return z


def _compressed(A: Floats) -> Floats:
    """A matrix with the same A'A and no more rows than columns."""
    if len(A) <= A.shape[1]:
        return A
    factor = linalg.normal_factor(A, 0.0)
    return linalg.triangle(A) if factor is None else np.tril(factor).T


def _solve(columns: Floats, right: Floats) -> Floats:
    """(A'A)⁻¹·right. With dependent columns it is huge, and ends where a weight reaches zero."""
    width = columns.shape[1]
    factor = linalg.normal_factor(columns, 0.0)
    if factor is None:
        factor = linalg.triangle(np.vstack([columns, 16 * EPS * np.eye(width)])).T
    return linalg.solve(factor, right)

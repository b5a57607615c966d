"""The normal equations of penalised least squares on features, solved without losing digits."""

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Progress
from marginlab.solvers.numerics import linalg
from marginlab.solvers.numerics.basis import ROUNDING, Basis

_REFINEMENTS = 8


def solve(basis: Basis, gamma: float, y: Floats, weights: Floats, progress: Progress) -> Floats:
    """The z of (Φ'VΦ + γI)w = Φ'Vy, where γ spares the offset. At γ = 0, the w of least norm."""
    z, values, previous = np.zeros(len(basis.costs)), np.zeros(len(y)), np.inf
    for count in range(_REFINEMENTS):  # after the first, each solves for what rounding left
        progress(count / _REFINEMENTS)
        z = z + step(basis, z, gamma, weights * (y - values), weights)
        earlier, values = values, basis.F @ z
        moved = relative_change(y, earlier, values)
        if moved <= 1e-11 or moved > 0.5 * previous:
            break
        previous = moved if count else np.inf
    return z


def relative_change(y: Floats, before: Floats, after: Floats) -> float:
    """The largest change in f, beside f or the targets."""
    size = np.maximum(np.abs(after), float(np.abs(y).max()) or 1.0)
    return float((np.abs(after - before) / size).max())


def step(basis: Basis, z: Floats, gamma: float, slopes: Floats, weights: Floats) -> Floats:
    """The Δz of (Φ'·diag(weights)·Φ + γI)Δw = Φ'·slopes − γw."""
    roots, l2_diagonal = np.sqrt(weights), gamma * basis.costs**2
    weighted = basis.F * roots[:, None]
    if (factor := linalg.normal_factor(weighted, l2_diagonal)) is not None:
        return linalg.solve(factor, slopes @ basis.F - l2_diagonal * z)
    # By orthogonal factors. Where the points leave w open, the penalty alone decides it.
    width = len(z)
    units = roots @ basis.sizes / np.sqrt(len(roots))
    units[units == 0] = 1.0
    triangle = linalg.triangle(np.column_stack([weighted / units, slopes / roots]))[:width]
    left, singular, right = np.linalg.svd(triangle[:, :width], full_matrices=False)
    seen = singular > ROUNDING * singular[0]
    penalties = basis.costs / units
    if gamma:
        penalties *= np.sqrt(gamma)
    elif penalties.any():
        penalties *= 1e-30 / penalties.max()  # the limit γ → 0 is the least-norm w
    rows = np.vstack([singular[seen, None] * right[seen], np.diag(penalties)])
    wanted = np.append(triangle[:, width] @ left[:, seen], -penalties * units * z)
    # With rows in falling order and pivoted columns, QR respects each row's own scale.
    order = np.argsort(-np.abs(rows).max(axis=1), kind="stable")
    rotated, upper, columns = scipy.linalg.qr_multiply(rows[order], wanted[order], pivoting=True)
    found = np.zeros(width)
    if upper.diagonal().all():
        found[columns] = scipy.linalg.solve_triangular(upper, rotated, check_finite=False)
    found /= units
    return found

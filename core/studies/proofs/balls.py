"""The l1, l2 and l∞ balls of d dimensions, nested, and what it costs to use one for another:

    ‖w‖₂ ≤ ‖w‖₁ ≤ √d‖w‖₂,        ‖x‖∞ ≤ ‖x‖₂ ≤ √d‖x‖∞

They are cut by the plane through the first axis and the diagonal (1, …, 1), which holds both
extremes. Its point (a, b) is the vector (a, b/√(d−1), …, b/√(d−1)), whose l2 norm is √(a² + b²).
"""

import math
from typing import NamedTuple

import numpy as np

from marginlab.populations.distributions import on_circle
from marginlab.solvers.arrays import Floats


class Prices(NamedTuple):
    """Worst-case Rad·√n, with both norms at most 1, by each formula in each setting."""

    l2_own: Floats  # ‖w‖₂, ‖x‖₂ ≤ 1
    l2_borrowed: Floats  # by the l1/l∞ formula, with B₁ = √d
    l1_own: Floats  # ‖w‖₁, ‖x‖∞ ≤ 1
    l1_borrowed: Floats  # by the l2/l2 formula, with R₂ = √d


def prices(d: Floats) -> Prices:
    corners = np.sqrt(2 * np.log(2 * d))
    return Prices(np.ones_like(d), np.sqrt(d) * corners, corners, np.sqrt(d))


def l2_ball() -> Floats:
    """This and the next two are closed outlines of the unit ball's cut, (corners, 2)."""
    return on_circle(np.linspace(0, 1, 121))


def l1_ball(d: int) -> Floats:
    """|a| + √(d−1)|b| = 1."""
    b = 1 / math.sqrt(d - 1)
    return np.array([(1, 0), (0, b), (-1, 0), (0, -b), (1, 0)])


def max_ball(d: int) -> Floats:
    """max(|a|, |b|/√(d−1)) = 1."""
    b = math.sqrt(d - 1)
    return np.array([(1, b), (-1, b), (-1, -b), (1, -b), (1, b)])


def diagonal(d: int) -> Floats:
    """The unit vector along (1, …, 1)."""
    return np.array([math.sqrt(1 / d), math.sqrt(1 - 1 / d)])


def in_plane(w: Floats) -> Floats:
    """A point of the plane with the same l1 and l2 norms as w. With two weights it is w."""
    if (d := len(w)) == 2:
        return w
    length = float(np.linalg.norm(w))
    from_diagonal = math.acos(min(np.abs(w).sum() / length / math.sqrt(d), 1.0))
    angle = math.acos(1 / math.sqrt(d)) - from_diagonal
    return np.array([length * math.cos(angle), length * math.sin(angle)])

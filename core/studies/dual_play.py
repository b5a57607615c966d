"""The SVM's dual at multipliers set by hand, in the form ½‖w‖² + C Σ ξ.

Any a in [0, C] gives w = Σ aᵢyᵢφ(xᵢ). If also Σ aᵢyᵢ = 0, then

    dual = Σ aᵢ − ½‖w‖²   ≤   the optimum   ≤   ½‖w‖² + C Σ ξᵢ = primal,

and the two meet exactly when each point is on the staircase: a = 0 where y·f > 1, and a = C where
y·f < 1.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.picture import Lattice, Picture, surface
from marginlab.solvers.arrays import Floats, Mask, Progress, unwatched
from marginlab.solvers.functions import Expansion
from marginlab.solvers.solution import Solution

MOST_POINTS = 24
_NEAR = 0.01  # of the largest multiplier, or of y·f = 1: what a hand can hit


@dataclass(frozen=True, eq=False)
class Play:
    """Arrays are (n,)."""

    document: Document
    y: Floats
    a: Floats
    best: Floats  # the optimal a
    limit: float  # C, which is infinite for the hard margin
    top: float  # the a at the top of a handle's travel
    margins: Floats  # y·f, at the b that suits this w best
    primal: float  # infinite where w breaks the hard margin
    dual: float
    optimum: float
    picture: Picture  # of f

    @property
    def balance(self) -> float:
        return float(self.a @ self.y)

    @property
    def balanced(self) -> bool:
        """Without an offset there is no such condition."""
        return not self.document.model.offset or abs(self.balance) <= 1e-6 * self.top

    @property
    def idle_outside(self) -> Mask:
        """Where y·f > 1 implies a = 0."""
        return (self.margins <= 1 + _NEAR) | (self.a <= _NEAR * self.top)

    @property
    def full_inside(self) -> Mask:
        """Where y·f < 1 implies a = C."""
        return (self.margins >= 1 - _NEAR) | (self.a >= self.limit - _NEAR * self.top)


def play(
    analysis: Analysis,
    shares: tuple[float, ...] | None,
    lattice: Lattice,
    progress: Progress = unwatched,
) -> Play:
    """`shares` of each handle's travel, with 0 for any that are missing. None is the optimum."""
    solution = analysis.solution
    best, y = _optimal(solution), solution.y
    limit = math.inf if solution.method.hard else 1 / solution.reg_lambda
    top = limit if limit <= 4 * best.max() else 1.5 * best.max()
    a = best if shares is None else top * np.append(shares, np.zeros(len(y)))[: len(y)].clip(0, 1)
    g = solution.space.gram(solution.X) @ (a * y)
    b = _best_offset(y, g, solution.method.hard) if solution.model.offset else 0.0
    margins, half_square = y * (g + b), float((a * y) @ g) / 2
    slack = float(np.maximum(0, 1 - margins).sum())
    price = (math.inf if slack > 1e-6 else 0.0) if solution.method.hard else limit * slack
    f = Expansion(solution.space, solution.X, a * y, b)
    return Play(
        analysis.document,
        y,
        a,
        best,
        limit,
        float(top),
        margins,
        primal=half_square + price,
        dual=float(a.sum()) - half_square,
        optimum=solution.objective * (1.0 if solution.method.hard else limit),
        picture=surface(f, replace(lattice, step=3), (-1.0, 0.0, 1.0)),
    )


def rebalanced(shares: Floats, y: Floats, held: int) -> Floats:
    """The nearest shares in [0, 1] with Σ sharesᵢyᵢ = 0 that keep the one `held`, if any can."""
    others = np.arange(len(y)) != held
    low, high = -2.0, 2.0
    for _ in range(50):  # the balance falls as the shift, the multiplier of the constraint, rises
        shift = (low + high) / 2
        moved = np.where(others, (shares - shift * y).clip(0, 1), shares)
        low, high = (shift, high) if moved @ y > 0 else (low, shift)
    return moved


def _optimal(solution: Solution) -> Floats:
    method = solution.method
    if solution.model.task != "classify" or not method.has_support or method.fits_margin:
        raise ValueError("This is the SVM's dual. Choose SVM or Hard-margin SVM as the method.")
    if solution.is_weighted:
        raise ValueError("Here every multiplier has the same limit C. Remove the weights.")
    if solution.multipliers is None:
        raise ValueError(solution.message)
    if (n := len(solution.y)) > MOST_POINTS:
        raise ValueError(f"Each point gets a handle. Use {MOST_POINTS} points or fewer, not {n:,}.")
    return solution.multipliers


def _best_offset(y: Floats, g: Floats, hard: bool) -> float:
    """The middle of the b that minimise the slack, or that maximise the smallest y·f."""
    if hard:
        return -float(g[y > 0].min() + g[y < 0].max()) / 2
    positives = int(np.count_nonzero(y > 0))
    return float(np.sort(y - g)[positives - 1 : positives + 1].mean())

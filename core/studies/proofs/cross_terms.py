"""Cauchy–Schwarz leaves a length ‖Σ sᵢvᵢ‖ = √(s'As), where A is the Gram matrix of the vᵢ. Then

    E √(s'As)  ≤  √(E s'As)  =  √(tr A),

by Jensen's inequality, and since E sᵢsⱼ = 0 off the diagonal. That serves once for the ball, and
three times for the squared loss (y − f)² = f² − 2yf + y² with ‖w‖² ≤ c:

    ball      A = K          times B/n          cross     A = yᵢyⱼKᵢⱼ    times 2√c/n
    square    A = Kᵢⱼ²       times c/n          target    A = yᵢ²yⱼ²     times 1/n
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from marginlab.analysis import Analysis, bound_inputs
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.bounds import rademacher
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import Chain
from marginlab.solvers.bounds.ridge import RIDGE, loss_class

FLIPS = 2000
MOST_POINTS = 300  # that get coins
MOST_SHOWN = 24  # rows of a matrix
SQUARED_TERMS = ("square", "cross", "target")
TERMS = ("ball", *SQUARED_TERMS)


@dataclass(frozen=True, eq=False)
class Term:
    """Its numbers are on the scale of Rad, and R̂'s are twice as large."""

    matrix: Floats  # the first rows and columns of A
    lengths: Floats  # the factor times √(s'As), for each flip
    trace: float  # the factor times √(tr A)

    @staticmethod
    def of(A: Floats, factor: float, signs: Floats) -> "Term":
        squares = np.maximum(((signs @ A) * signs).sum(axis=1), 0.0)
        shown = A[:MOST_SHOWN, :MOST_SHOWN]
        return Term(shown, factor * np.sqrt(squares), factor * math.sqrt(np.trace(A)))


@dataclass(frozen=True, eq=False)
class CrossTerms:
    n: int  # points with coins
    signs: Floats  # of the points on show, (FLIPS, at most MOST_SHOWN)
    terms: dict[str, Term]
    limit: float  # B for the ball, and else c
    worst_case: float | None = None  # the ball's B·R/√n
    whole: tuple[Chain, Chain] | None = None  # Rad and R̂ of the squared losses, unsplit

    def averaged(self, name: str, flips: int) -> Floats:
        """The mean of sᵢsⱼAᵢⱼ over the first flips."""
        s = self.signs[:flips]
        return np.asarray(s.T @ s / len(s) * self.terms[name].matrix)


def cross_terms(
    analysis: Analysis, squared: bool, with_whole: bool = False, progress: Progress = unwatched
) -> CrossTerms:
    """For the ball, or for the three terms of the class that the ridge bound is about."""
    solution = analysis.solution
    if (inputs := bound_inputs(analysis.document, solution, analysis.scores)) is None:
        raise ValueError("Add some points first: each one gets a coin.")
    K, y = solution.space.gram(solution.X[:MOST_POINTS]), solution.y[:MOST_POINTS]
    n, signs = len(y), rademacher.signs(len(y), 0, FLIPS)
    shown = signs[:, :MOST_SHOWN]
    if not squared:
        B, R = inputs.settings.norm_bound or 1.0, max(inputs.radius, inputs.sample_radius)
        return CrossTerms(n, shown, {"ball": Term.of(K, B / n, signs)}, B, B * R / math.sqrt(n))
    if solution.model.task != RIDGE.task:
        raise ValueError("The squared loss belongs to regression. Set the task to Regression.")
    if reason := RIDGE.why_not(inputs) if solution.has_fit else solution.message:
        raise ValueError(reason)
    losses, whole = loss_class(inputs)[0], None
    K, c = K + losses.constant**2, losses.c
    terms = {
        "square": Term.of(K**2, c / n, signs),
        "cross": Term.of(np.outer(y, y) * K, 2 * math.sqrt(c) / n, signs),
        "target": Term.of(np.outer(y**2, y**2), 1 / n, signs),
    }
    if with_whole:
        some = _first(inputs, n)
        whole = rademacher.squared_class(some, losses, rademacher.gram_factor(some), progress)
    return CrossTerms(n, shown, terms, c, whole=whole)


def _first(inputs: BoundInputs, n: int) -> BoundInputs:
    solution = replace(inputs.solution, X=inputs.solution.X[:n], y=inputs.y[:n])
    return replace(inputs, fit=solution, diagonal=inputs.diagonal[:n])

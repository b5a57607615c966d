"""The Rademacher complexity, flip by flip: how well the ball of functions fits random signs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis, bound_inputs
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import rademacher
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import Chain, l1_forms, l2_forms
from marginlab.solvers.functions import Expansion, Function, MonomialSum
from marginlab.solvers.kernels import FEATURES
from marginlab.studies import evenly

MOST_STEPS = 2000  # of a walk on show


@dataclass(frozen=True, eq=False)
class Flips:
    """The ball has radius B where that is fixed, and else 1."""

    norm: str  # of the ball: "l2" or "l1"
    signs: Floats  # of the latest flip, one for each point
    best: Function | None  # the function in the ball that fits them best; None if all tie at 0
    correlations: Floats  # (1/n) Σ sᵢf(xᵢ) of the best function, for every flip so far
    chain: Chain  # its empirical link is given only where it is exact
    radius: float
    walk: Floats | None  # linear kernel: the partial sums of sᵢxᵢ in the plane, from the origin
    w: Floats | None  # the best w: along the whole walk for l2, and the nearest corner for l1

    @property
    def running_mean(self) -> Floats:
        return np.cumsum(self.correlations) / np.arange(1, len(self.correlations) + 1)


def flips(analysis: Analysis, count: int, norm: str = "", progress: Progress = unwatched) -> Flips:
    """The first `count` flips, which are always the same ones. By default in the method's norm."""
    solution = analysis.solution
    if (inputs := bound_inputs(analysis.document, solution, analysis.scores)) is None:
        raise ValueError("Add some points first: each one gets a coin.")
    in_ball = _in_l1_ball if (norm or solution.method.penalty) == "l1" else _in_l2_ball
    return in_ball(inputs, max(count, 1), inputs.settings.norm_bound or 1.0, progress)


def _in_l2_ball(inputs: BoundInputs, count: int, radius: float, progress: Progress) -> Flips:
    """By Cauchy–Schwarz the best agreement is B‖Σ sᵢφ(xᵢ)‖₂/n."""
    solution, n = inputs.solution, inputs.n
    factor = rademacher.gram_factor(inputs, subprogress(progress, 0, 0.5))
    blocks = _sign_blocks(n, count, factor.Z.size, subprogress(progress, 0.5, 1))
    lengths = np.sqrt(np.concatenate([factor.quadratic(each) for each in blocks]))
    signs = rademacher.signs(n, count - 1, 1)[0]
    scale = radius / lengths[-1] if lengths[-1] > 1e-9 * inputs.sample_radius else 0.0
    exact = n <= rademacher.MOST_ENUMERATED
    chain = rademacher.l2_ball(inputs, factor=factor) if exact else l2_forms(inputs)
    walk = _walk(solution.space.features(solution.X), signs, solution.model.value(FEATURES))
    return Flips(
        norm="l2",
        signs=signs,
        best=Expansion(solution.space, solution.X, scale * signs, 0.0) if scale else None,
        correlations=radius * lengths / n,
        chain=chain.times(radius),
        radius=radius,
        walk=walk,
        w=None if walk is None else scale * walk[-1],
    )


def _in_l1_ball(inputs: BoundInputs, count: int, radius: float, progress: Progress) -> Flips:
    """The best w is a corner, all on one feature, so the best agreement is B‖Σ sᵢφ(xᵢ)‖∞/n."""
    space, X, n = inputs.solution.space, inputs.solution.X, inputs.n
    if (features := space.features(X)) is None:
        raise ValueError("The l1 ball needs explicit features. Choose the linear kernel.")
    blocks = _sign_blocks(n, count, features.size, progress)
    lengths = np.concatenate([np.abs(each @ features).max(axis=1) for each in blocks])
    signs, degree = rademacher.signs(n, count - 1, 1)[0], space.model.value(FEATURES)
    sums = signs @ features
    w = radius * np.sign(sums) * (np.arange(len(sums)) == np.abs(sums).argmax())
    d, walk = X.shape[1], _walk(features, signs, degree)
    best = MonomialSum(space, np.zeros(d), np.ones(d), degree, np.append(0.0, w))
    chain = rademacher.l1_ball(inputs) if n <= rademacher.MOST_ENUMERATED else l1_forms(inputs)
    return Flips(
        norm="l1",
        signs=signs,
        best=best if w.any() else None,
        correlations=radius * lengths / n,
        chain=chain.times(radius),
        radius=radius,
        walk=walk,
        w=None if walk is None else np.append(w, 0.0)[:2],
    )


def _sign_blocks(n: int, count: int, cost: int, progress: Progress) -> Iterator[Floats]:
    """The flips, as many at a time as can be worked through between two reports of progress."""
    block = max(1, int(rademacher.STEP // (cost + 30 * n)))
    for first in range(0, count, block):
        progress(first / count)
        yield rademacher.signs(n, first, min(block, count - first))


def _walk(features: Floats | None, signs: Floats, degree: int) -> Floats | None:
    if features is None or degree > 1 or features.shape[1] > 2:
        return None
    walk = np.zeros((len(signs) + 1, 2))
    walk[1:, : features.shape[1]] = np.cumsum(signs[:, None] * features, axis=0)
    return walk[evenly(len(walk), MOST_STEPS)]

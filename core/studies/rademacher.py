"""The Rademacher complexity, flip by flip: how well the ball of functions fits random signs."""

from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis, bound_inputs
from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds import rademacher
from marginlab.solvers.bounds.rademacher import Chain, l2_forms
from marginlab.solvers.functions import Expansion, Function
from marginlab.solvers.kernels import FEATURES
from marginlab.studies import evenly

MOST_STEPS = 2000  # of a walk on show


@dataclass(frozen=True, eq=False)
class Flips:
    """The ball has radius B where that is fixed, and else 1."""

    signs: Floats  # of the latest flip, one for each point
    best: Function | None  # the function in the ball that fits them best; None if all tie at 0
    correlations: Floats  # (1/n) Σ sᵢf(xᵢ) of the best function, for every flip so far
    chain: Chain  # its empirical link is given only where it is exact
    radius: float
    walk: Floats | None  # linear kernel: the partial sums of sᵢxᵢ in the plane, from the origin
    w: Floats | None  # the best w, which points along the whole walk

    @property
    def running_mean(self) -> Floats:
        return np.cumsum(self.correlations) / np.arange(1, len(self.correlations) + 1)

    @property
    def text(self) -> str:
        count = len(self.correlations)
        return (
            f"The best function with ‖w‖ ≤ {self.radius:g} agrees with flip {count} by "
            f"{self.correlations[-1]:.3g}. The mean so far is {self.running_mean[-1]:.3g}; "
            f"in the long run it is at most the trace bound, {self.chain.trace:.3g}."
        )


def flips(analysis: Analysis, count: int, progress: Progress = unwatched) -> Flips:
    """The first `count` flips, which are always the same ones."""
    solution = analysis.solution
    if (inputs := bound_inputs(analysis.document, solution, analysis.scores)) is None:
        raise ValueError("Add some points first: each one gets a coin.")
    n, count, radius = inputs.n, max(count, 1), inputs.settings.norm_bound or 1.0
    factor = rademacher.gram_factor(inputs, subprogress(progress, 0, 0.5))
    block, squares = max(1, int(rademacher.STEP // (factor.Z.size + 30 * n))), []
    for first in range(0, count, block):
        progress(0.5 + first / count / 2)
        squares.append(factor.quadratic(rademacher.signs(n, first, min(block, count - first))))
    lengths = np.sqrt(np.concatenate(squares))  # of Σ sᵢφ(xᵢ)
    signs = rademacher.signs(n, count - 1, 1)[0]
    scale = radius / lengths[-1] if lengths[-1] > 1e-9 * inputs.sample_radius else 0.0
    exact = n <= rademacher.MOST_ENUMERATED
    walk = _walk(solution.space.features(solution.X), signs, solution.model.value(FEATURES))
    return Flips(
        signs=signs,
        best=Expansion(solution.space, solution.X, scale * signs, 0.0) if scale else None,
        correlations=radius * lengths / n,
        chain=(rademacher.l2_ball(inputs, factor=factor) if exact else l2_forms(inputs)).times(
            radius
        ),
        radius=radius,
        walk=walk,
        w=None if walk is None else scale * walk[-1],
    )


def _walk(features: Floats | None, signs: Floats, degree: int) -> Floats | None:
    if features is None or degree > 1:
        return None
    walk = np.zeros((len(signs) + 1, 2))
    walk[1:, : features.shape[1]] = np.cumsum(signs[:, None] * features, axis=0)
    return walk[evenly(len(walk), MOST_STEPS)]

"""The empirical Rademacher complexity: exact for a few points, else by seeded Monte Carlo."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers.arrays import Floats, Progress, subprogress, unwatched
from marginlab.solvers.bounds.inputs import BoundInputs
from marginlab.solvers.bounds.rademacher import (
    Chain,
    SquaredClass,
    l1_forms,
    l2_forms,
    squared_forms,
)

MOST_ENUMERATED = 16
MOST_DRAWS, FEWEST_DRAWS = 1000, 24
WORK = 1e9  # multiplications for one estimate
STEP = 1e8  # and between two reports of progress
FACTOR_ENTRIES, MOST_RANK = 8_000_000, 200


@dataclass(frozen=True, eq=False)
class Root:
    """K = ZZ' + E, in bounded memory. E is left out when the kernel's rank is too high."""

    Z: Floats
    remainder: Floats  # the diagonal of E
    spread: float  # an estimate of ΣEᵢⱼ² off the diagonal, over (tr K)²

    def quadratic(self, s: Floats) -> Floats:
        """s'Ks for each row of signs, with s'Es taken at its mean."""
        return np.asarray(np.square(s @ self.Z).sum(axis=1) + self.remainder.sum())


def signs(n: int, first: int, count: int) -> Floats:
    """Rows of fair signs, shape (count, n). Row k is the same however it is reached."""
    words = -(-n // 64)
    stream = np.random.PCG64(n)
    stream.advance(first * words)
    octets = stream.random_raw(count * words).astype("<u8").view(np.uint8)
    return np.unpackbits(octets.reshape(count, -1), axis=1, count=n) * 2.0 - 1.0


def root_of(facts: BoundInputs, progress: Progress = unwatched) -> Root:
    space, X = facts.solution.space, facts.solution.X
    n = len(X)
    rank = max(8, min(MOST_RANK, FACTOR_ENTRIES // n))
    if facts.columns is not None and len(facts.columns) <= min(rank, n):
        features = space.features(X)
        assert features is not None
        return Root(features, np.zeros(n), 0.0)
    Z, remainder = space.factor(X, rank, progress=progress)
    if remainder.sum() <= 1e-9 * facts.diagonal.sum():
        return Root(Z, remainder, 0.0)
    some = np.random.default_rng(n).choice(n, min(n, 400), replace=False)
    left_out = (space.gram(X[some]) - Z[some] @ Z[some].T) / facts.diagonal.mean()
    np.fill_diagonal(left_out, 0.0)
    return Root(Z, remainder, float(np.mean(left_out**2)))


def l2_ball(facts: BoundInputs, progress: Progress = unwatched, root: Root | None = None) -> Chain:
    """(1/n) E √(s'Ks), for the unit ball."""
    forms, n = l2_forms(facts), facts.n
    if not 0 < forms.trace < math.inf:
        return replace(forms, empirical=forms.trace, exact=True)
    root = root or root_of(facts, subprogress(progress, 0, 0.5))
    trace = facts.diagonal.sum()

    def best_fit(s: Floats) -> Floats:
        # s'Ks has mean tr K, so the tangent subtracted here has mean 0. It removes most of the
        # variance, and keeps the estimate below the trace form.
        share = root.quadratic(s) / trace
        return np.asarray(forms.trace * (np.sqrt(share) - (share - 1) / 2))

    draws = _over_signs(best_fit, n, root.Z.size, subprogress(progress, 0.5, 1))
    chain = _averaged(forms, draws, n)
    # Taking s'Es at its mean overstates the result by about this much.
    bias = forms.trace * root.spread / 4
    return replace(
        chain,
        empirical=min(float(draws.mean()) - bias, forms.trace),
        standard_error=math.hypot(chain.standard_error, bias),
    )


def l1_ball(facts: BoundInputs, progress: Progress = unwatched) -> Chain:
    """(1/n) E ‖X's‖∞, for the unit ball."""
    features, n = facts.solution.space.features(facts.solution.X), facts.n
    assert features is not None
    draws = _over_signs(lambda s: np.abs(s @ features).max(axis=1) / n, n, features.size, progress)
    return _averaged(l1_forms(facts), draws, n)


def squared_class(
    facts: BoundInputs,
    losses: SquaredClass,
    progress: Progress = unwatched,
    root: Root | None = None,
) -> tuple[Chain, Chain]:
    """Rad and R̂ of the squared losses."""
    root = root or root_of(facts, subprogress(progress, 0, 0.2))
    n, y = facts.n, facts.y
    Z = math.sqrt(losses.c) * np.column_stack([root.Z, np.full(n, losses.constant)])
    # What the factor leaves out still correlates with the signs, as one direction of its own.
    unseen = losses.c * float(y**2 @ root.remainder)

    def suprema(s: Floats) -> Floats:
        curvatures, axes = np.linalg.eigh(Z.T @ (s[:, :, None] * Z))
        pulls = np.einsum("dj,djk->dk", (s * y) @ Z, axes) ** 2
        curvatures = np.column_stack([curvatures, np.zeros(len(s))])
        pulls = np.column_stack([pulls, np.full(len(s), unseen)])
        up, down = (_ball_maximum(side * curvatures, pulls) + side * s @ y**2 for side in (1, -1))
        return np.column_stack([(up + down) / (2 * n), 2 * np.maximum(up, down) / n])

    rank = Z.shape[1]
    cost = Z.size * (rank + 10) + 40 * rank**3 + 5000 * rank
    draws = _over_signs(suprema, n, cost, subprogress(progress, 0.2, 1))
    plain, absolute = squared_forms(facts, losses)
    return _averaged(plain, draws[:, 0], n), _averaged(absolute, draws[:, 1], n)


def _ball_maximum(curvatures: Floats, pulls: Floats) -> Floats:
    """For each row, max of Σ aⱼvⱼ² + 2hⱼvⱼ over ‖v‖ ≤ 1, given a and h², by its convex dual."""
    top = np.maximum(curvatures.max(axis=1), 0.0)
    below = top[:, None] - curvatures

    def reciprocals(excess: Floats) -> Floats:
        distances = below + excess[:, None]
        return np.asarray(np.divide(1.0, distances, out=np.zeros_like(below), where=pulls > 0))

    low, excess = np.zeros(len(top)), np.sqrt(pulls.sum(axis=1))
    for _ in range(40):  # bisection on the dual's slope
        middle = (low + excess) / 2
        rising = (pulls * reciprocals(middle) ** 2).sum(axis=1) <= 1
        low, excess = np.where(rising, low, middle), np.where(rising, middle, excess)
    return np.asarray(top + excess + (pulls * reciprocals(excess)).sum(axis=1))


def _over_signs(
    function: Callable[[Floats], Floats], n: int, cost: int, progress: Progress
) -> Floats:
    """An even function of the signs at all of them, or at as many draws as the work allows."""
    cost += 30 * n
    enumerated = n <= MOST_ENUMERATED
    total = 2 ** (n - 1) if enumerated else int(np.clip(WORK // cost, FEWEST_DRAWS, MOST_DRAWS))
    block = max(1, int(STEP // cost))
    results = []
    for first in range(0, total, block):
        progress(first / total)
        count = min(block, total - first)
        if enumerated:
            bits = np.arange(first, first + count)[:, None] >> np.arange(n) & 1
            results.append(function(1.0 - 2.0 * bits))
        else:
            results.append(function(signs(n, first, count)))
    return np.concatenate(results)


def _averaged(forms: Chain, draws: Floats, n: int) -> Chain:
    exact = n <= MOST_ENUMERATED
    error = 0.0 if exact else float(draws.std(ddof=1)) / math.sqrt(len(draws))
    # The true value is below the trace form, so this can only bring the estimate nearer.
    empirical = min(float(draws.mean()), forms.trace)
    return replace(forms, empirical=empirical, standard_error=error, exact=exact)
